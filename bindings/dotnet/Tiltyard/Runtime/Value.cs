#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;

namespace Tiltyard
{
    public enum Kind { None, Bool, Int, Float, Text, List, Record }

    /// <summary>
    /// A value of the rules. It never changes, and needs no freeing. Text also stands for an enum's value, for dice such as
    /// "2d6+1", and for a table's row.
    /// </summary>
    public readonly struct Value : IEquatable<Value>
    {
        readonly object? held;

        Value(Kind kind, object? held)
        {
            Kind = held == null ? Kind.None : kind;
            this.held = held;
        }

        public Kind Kind { get; }

        /// <summary>For a field that cannot be none, it stands for the default.</summary>
        public static Value None => default;

        public static implicit operator Value(bool truth) => new Value(Kind.Bool, truth);
        public static implicit operator Value(long number) => new Value(Kind.Int, number);
        public static implicit operator Value(double number) => new Value(Kind.Float, number);

        // Without these, C# would round a ulong or a decimal, take a letter for its code, or not know which to choose.
        public static implicit operator Value(byte number) => (long)number;
        public static implicit operator Value(ushort number) => (long)number;
        public static implicit operator Value(int number) => (long)number;
        public static implicit operator Value(uint number) => (long)number;
        public static implicit operator Value(ulong number) => checked((long)number);
        public static implicit operator Value(decimal number) => (double)number;
        public static implicit operator Value(char letter) => letter.ToString();

        public static implicit operator Value(string? text) => new Value(Kind.Text, text);
        public static implicit operator Value(Value[] items) => List(items);

        /// <summary>As the decimal that it prints as, so that 0.1f is 0.1, and not 0.100000001.</summary>
        public static implicit operator Value(float number) =>
            float.IsNaN(number) || float.IsInfinity(number) ? (double)number : double.Parse(number.ToString("R", CultureInfo.InvariantCulture), CultureInfo.InvariantCulture);

        public static Value List(IEnumerable<Value> items) => new Value(Kind.List, items.ToList().AsReadOnly());

        public static Value Record(IEnumerable<KeyValuePair<string, Value>> fields) => new Value(Kind.Record, fields.ToList().AsReadOnly());

        public static Value Record(params (string Name, Value Value)[] fields) =>
            Record(fields.Select(field => new KeyValuePair<string, Value>(field.Name, field.Value)));

        T As<T>(string wanted) => held is T value ? value : throw new InvalidCastException($"{this} is not {wanted}");

        public bool IsNone => Kind == Kind.None;
        public bool AsBool => As<bool>("true or false");
        public long AsLong => As<long>("a whole number");
        public int AsInt => checked((int)AsLong);
        public double AsDouble => held is long whole ? whole : As<double>("a number");
        public string AsText => As<string>("text");
        public IReadOnlyList<Value> Items => As<IReadOnlyList<Value>>("a list");

        /// <summary>In the order declared.</summary>
        public IReadOnlyList<KeyValuePair<string, Value>> Fields => As<IReadOnlyList<KeyValuePair<string, Value>>>("a record");

        public Value this[int index] => Items[index];

        public Value this[string name] =>
            Find(name) ?? throw new KeyNotFoundException($"there is no field `{name}`, but only {string.Join(", ", Fields.Select(it => it.Key))}");

        /// <summary>Null if the record has no such field.</summary>
        public Value? Find(string name) => Fields.Where(field => field.Key == name).Select(field => (Value?)field.Value).FirstOrDefault();

        public bool Equals(Value other) => Kind == other.Kind && Kind switch
        {
            Kind.List => Items.SequenceEqual(other.Items),
            Kind.Record => Fields.Select(it => (it.Key, it.Value)).SequenceEqual(other.Fields.Select(it => (it.Key, it.Value))),
            _ => Equals(held, other.held),
        };

        public override bool Equals(object? other) => other is Value value && Equals(value);
        public override int GetHashCode() => Kind >= Kind.List ? (int)Kind : held?.GetHashCode() ?? 0;
        public static bool operator ==(Value a, Value b) => a.Equals(b);
        public static bool operator !=(Value a, Value b) => !a.Equals(b);

        public override string ToString() => Kind switch
        {
            Kind.None => "none",
            Kind.Bool => AsBool ? "true" : "false",
            Kind.List => $"[{string.Join(", ", Items)}]",
            Kind.Record => $"({string.Join(", ", Fields.Select(field => $"{field.Key}: {field.Value}"))})",
            _ => Convert.ToString(held, CultureInfo.InvariantCulture) ?? "",
        };
    }
}
