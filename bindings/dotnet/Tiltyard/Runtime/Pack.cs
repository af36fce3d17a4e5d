#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text;
using static Tiltyard.Native;

namespace Tiltyard
{
    /// <summary>A game's rules and sheets, read and checked. It never changes, so threads may share it.</summary>
    public sealed class Pack : IDisposable
    {
        readonly PackHandle handle;

        Pack(PackHandle handle) => this.handle = handle;

        /// <summary>
        /// Lets long simulations and searches run as machine code, in the whole process. That is several times as fast, but
        /// needs executable memory, so it is off until this asks for it.
        /// </summary>
        public static void AllowMachineCode(bool isAllowed = true) => tiltyard_allow_machine_code(isAllowed);

        /// <summary>Loads a .tilt file, a folder of them, or, if there is no such folder, the built-in pack of that name.</summary>
        public static Pack Load(string path)
        {
            Check(tiltyard_pack_load(Utf8(path), out var pack));
            return new Pack(pack);
        }

        /// <summary>Makes a pack of files in memory, by their names.</summary>
        public static Pack FromFiles(IEnumerable<KeyValuePair<string, byte[]>> files)
        {
            var pins = new List<GCHandle>();
            IntPtr Pinned(byte[] bytes)
            {
                pins.Add(GCHandle.Alloc(bytes, GCHandleType.Pinned));
                return pins[pins.Count - 1].AddrOfPinnedObject();
            }
            try
            {
                var all = files.Select(file => new File { Name = Pinned(Utf8(file.Key)), Bytes = Pinned(file.Value), Length = (UIntPtr)file.Value.Length }).ToArray();
                Check(tiltyard_pack_from_files(all, (UIntPtr)all.Length, out var pack));
                return new Pack(pack);
            }
            finally
            {
                pins.ForEach(pin => pin.Free());
            }
        }

        public static Pack FromFiles(params (string Name, string Text)[] files) =>
            FromFiles(files.Select(file => new KeyValuePair<string, byte[]>(file.Name, Encoding.UTF8.GetBytes(file.Text))));

        Value Contents(string field)
        {
            Check(tiltyard_pack_contents(handle, out var contents));
            return contents.Take()[field];
        }

        /// <summary>The names of its battles.</summary>
        public IReadOnlyList<string> Battles => Contents("battles").Items.Select(battle => battle["name"].AsText).ToList();

        /// <summary>What looks wrong in its files, though it is no error.</summary>
        public string? Warnings => Contents("warnings") is { IsNone: false } text ? text.AsText : null;

        /// <summary>The names of a table's rows.</summary>
        public IReadOnlyList<string> Rows(string table) => Contents("rows")[table].Items.Select(name => name.AsText).ToList();

        /// <summary>The same pack with params or cells changed, as in ("Warrior.atk", 30).</summary>
        public Pack WithValues(params (string Name, Value Value)[] values)
        {
            using var given = ValueHandle.Of(Value.Record(values));
            Check(tiltyard_pack_with_values(handle, given, out var pack));
            return new Pack(pack);
        }

        /// <summary>The function or the battle of this name. Find it once, and keep it.</summary>
        public Function Function(string name)
        {
            Check(tiltyard_pack_function(handle, Utf8(name), out var function));
            return new Function(function);
        }

        /// <summary>Loads what Battle.Save gave. A battle that had the game's own dice needs them again.</summary>
        public Battle Resume(string saved, Roll? dice = null)
        {
            BattleHandle? battle = null;
            Rolling.Check(dice, () => tiltyard_resume(handle, Utf8(saved), dice == null ? null : Rolling.Callback, IntPtr.Zero, out battle));
            return new Battle(battle!, dice, new object());
        }

        /// <summary>Its functions and its battles go on.</summary>
        public void Dispose() => handle.Dispose();
    }
}
