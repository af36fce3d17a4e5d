#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using System.Threading;
using static Tiltyard.Native;

namespace Tiltyard
{
    /// <summary>It is freed once, and never while a call is using it.</summary>
    internal abstract class Handle : SafeHandle
    {
        protected Handle() : base(IntPtr.Zero, true) { }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected abstract void Free();

        protected override bool ReleaseHandle()
        {
            Free();
            return true;
        }
    }

    // The runtime makes these by their constructors, which nothing else calls, and which Unity would otherwise strip.
    [AttributeUsage(AttributeTargets.Constructor)]
    internal sealed class PreserveAttribute : Attribute { }

    internal sealed class PackHandle : Handle
    {
        [Preserve] public PackHandle() { }

        protected override void Free() => tiltyard_pack_free(handle);
    }

    internal sealed class FunctionHandle : Handle
    {
        [Preserve] public FunctionHandle() { }

        protected override void Free() => tiltyard_function_free(handle);
    }

    internal sealed class BattleHandle : Handle
    {
        [Preserve] public BattleHandle() { }

        protected override void Free() => tiltyard_battle_free(handle);
    }

    internal sealed class CancelHandle : Handle
    {
        [Preserve] public CancelHandle() { }

        protected override void Free() => tiltyard_cancel_free(handle);

        /// <summary>Does work that takes options, and that the token can end.</summary>
        public static T With<T>(OddsOptions? options, CancellationToken token, Func<ValueHandle, CancelHandle, T> work)
        {
            using var given = ValueHandle.Of((options ?? new OddsOptions()).AsValue());
            using var cancel = tiltyard_cancel_new();
            using var registration = token.Register(() => tiltyard_cancel(cancel));
            try
            {
                return work(given, cancel);
            }
            catch (OperationCanceledException cancelled) when (token.IsCancellationRequested)
            {
                // A task counts as cancelled only if the exception has its token.
                throw new OperationCanceledException(cancelled.Message, token);
            }
        }
    }

    /// <summary>Only carries a <see cref="Value"/> across.</summary>
    internal sealed class ValueHandle : Handle
    {
        [Preserve] public ValueHandle() { }

        protected override void Free() => tiltyard_value_free(handle);

        static string Step(string path, string name) => path + "/" + name.Replace("~", "~0").Replace("/", "~1");

        public static ValueHandle Of(Value value)
        {
            Check(tiltyard_value_parse(Utf8("null"), out var made));
            made.Put("", value);
            return made;
        }

        void Put(string path, Value value)
        {
            byte[] at = Utf8(path);
            Check(value.Kind switch
            {
                Kind.Int => tiltyard_set_int(this, at, value.AsLong),
                Kind.Float => tiltyard_set_float(this, at, value.AsDouble),
                Kind.Text => tiltyard_set_text(this, at, Utf8(value.AsText)),
                Kind.Bool => tiltyard_set_json(this, at, Utf8(value.AsBool ? "true" : "false")),
                _ => tiltyard_set_json(this, at, Utf8(value.Kind == Kind.List ? "[]" : value.Kind == Kind.Record ? "{}" : "null")),
            });
            for (int item = 0; value.Kind == Kind.List && item < value.Items.Count; item++) Put(path + "/" + item, value[item]);
            if (value.Kind != Kind.Record) return;
            foreach (var field in value.Fields) Put(Step(path, field.Key), field.Value);
        }

        /// <summary>Reads it, and frees it.</summary>
        public Value Take()
        {
            using (this) return IsInvalid ? Value.None : Get("");
        }

        Value Get(string path)
        {
            byte[] at = Utf8(path);
            Check(tiltyard_get_kind(this, at, out var kind));
            switch (kind)
            {
                case Kind.Bool:
                    Check(tiltyard_get_bool(this, at, out byte truth));
                    return truth != 0;
                case Kind.Int:
                    Check(tiltyard_get_int(this, at, out long whole));
                    return whole;
                case Kind.Float:
                    Check(tiltyard_get_float(this, at, out double number));
                    return number;
                case Kind.Text:
                    Check(tiltyard_get_text(this, at, out var text));
                    return Text(text);
                case Kind.List:
                    Check(tiltyard_get_length(this, at, out var length));
                    return Value.List(Enumerable.Range(0, (int)length).Select(item => Get(path + "/" + item)));
                case Kind.Record:
                    Check(tiltyard_get_names(this, at, out var names));
                    // A path's last `/` is passed over, so one more is needed for a name that is empty.
                    Value Field(string name) => Get(Step(path, name) + (name == "" ? "/" : ""));
                    return Value.Record(names.Take().Items.Select(name => new KeyValuePair<string, Value>(name.AsText, Field(name.AsText))));
                default:
                    return Value.None;
            }
        }
    }
}
