#nullable enable
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Tiltyard
{
    /// <summary>The functions of tiltyard.h. Text goes in as UTF-8 with a NUL, and comes out as a pointer that is not ours to free.</summary>
    internal static class Native
    {
#if !UNITY_EDITOR && (UNITY_IOS || UNITY_TVOS || UNITY_VISIONOS) || TILTYARD_STATIC
        // There the library is linked into the program.
        const string Library = "__Internal";
#else
        const string Library = "tiltyard_c";
#endif
        const CallingConvention C = CallingConvention.Cdecl;

        [UnmanagedFunctionPointer(C)]
        public delegate long Roller(IntPtr context, long low, long high);

        [StructLayout(LayoutKind.Sequential)]
        public struct File
        {
            public IntPtr Name;
            public IntPtr Bytes;
            public UIntPtr Length;
        }

        [DllImport(Library, CallingConvention = C)] public static extern IntPtr tiltyard_message();
        [DllImport(Library, CallingConvention = C)] public static extern int tiltyard_failure(out ValueHandle failure);
        [DllImport(Library, CallingConvention = C)] public static extern void tiltyard_allow_machine_code([MarshalAs(UnmanagedType.U1)] bool isAllowed);

        [DllImport(Library, CallingConvention = C)] public static extern int tiltyard_pack_load(byte[] path, out PackHandle pack);
        [DllImport(Library, CallingConvention = C)] public static extern int tiltyard_pack_from_files(File[] files, UIntPtr count, out PackHandle pack);
        [DllImport(Library, CallingConvention = C)] public static extern int tiltyard_pack_with_values(PackHandle pack, ValueHandle values, out PackHandle changed);
        [DllImport(Library, CallingConvention = C)] public static extern int tiltyard_pack_contents(PackHandle pack, out ValueHandle contents);
        [DllImport(Library, CallingConvention = C)] public static extern int tiltyard_pack_function(PackHandle pack, byte[] name, out FunctionHandle function);
        [DllImport(Library, CallingConvention = C)] public static extern void tiltyard_pack_free(IntPtr pack);

        [DllImport(Library, CallingConvention = C)] public static extern int tiltyard_call(FunctionHandle function, ValueHandle arguments, out ValueHandle result);
        [DllImport(Library, CallingConvention = C)] public static extern int tiltyard_play_as(FunctionHandle function, ValueHandle arguments, ValueHandle options, Roller? roll, IntPtr context, out ValueHandle played);
        [DllImport(Library, CallingConvention = C)] public static extern int tiltyard_odds(FunctionHandle function, ValueHandle arguments, ValueHandle options, CancelHandle cancel, out ValueHandle odds);
        [DllImport(Library, CallingConvention = C)] public static extern int tiltyard_distribution(FunctionHandle function, ValueHandle arguments, ValueHandle options, CancelHandle cancel, out ValueHandle distribution);
        [DllImport(Library, CallingConvention = C)] public static extern void tiltyard_function_free(IntPtr function);
        [DllImport(Library, CallingConvention = C)] public static extern CancelHandle tiltyard_cancel_new();
        [DllImport(Library, CallingConvention = C)] public static extern void tiltyard_cancel(CancelHandle cancel);
        [DllImport(Library, CallingConvention = C)] public static extern void tiltyard_cancel_free(IntPtr cancel);

        [DllImport(Library, CallingConvention = C)] public static extern int tiltyard_start(FunctionHandle function, ValueHandle arguments, ulong seed, ulong number, out BattleHandle battle);
        [DllImport(Library, CallingConvention = C)] public static extern int tiltyard_start_with(FunctionHandle function, ValueHandle arguments, Roller roll, IntPtr context, ulong seed, out BattleHandle battle);
        [DllImport(Library, CallingConvention = C)] public static extern int tiltyard_resume(PackHandle pack, byte[] saved, Roller? roll, IntPtr context, out BattleHandle battle);
        [DllImport(Library, CallingConvention = C)] public static extern int tiltyard_battle_waiting(BattleHandle battle, out ValueHandle waiting);
        [DllImport(Library, CallingConvention = C)] public static extern int tiltyard_battle_choose_value(BattleHandle battle, ValueHandle option, out ValueHandle events);
        [DllImport(Library, CallingConvention = C)] public static extern int tiltyard_battle_state(BattleHandle battle, out ValueHandle state);
        [DllImport(Library, CallingConvention = C)] public static extern int tiltyard_battle_played(BattleHandle battle, out ValueHandle played);
        [DllImport(Library, CallingConvention = C)] public static extern int tiltyard_battle_suggest(BattleHandle battle, ValueHandle options, CancelHandle cancel, out UIntPtr index);
        [DllImport(Library, CallingConvention = C)] public static extern int tiltyard_battle_advice(BattleHandle battle, ValueHandle options, CancelHandle cancel, out ValueHandle advice);
        [DllImport(Library, CallingConvention = C)] public static extern int tiltyard_battle_odds(BattleHandle battle, ValueHandle options, CancelHandle cancel, out ValueHandle odds);
        [DllImport(Library, CallingConvention = C)] public static extern int tiltyard_battle_copy(BattleHandle battle, out BattleHandle copy);
        [DllImport(Library, CallingConvention = C)] public static extern int tiltyard_battle_undo(BattleHandle battle);
        [DllImport(Library, CallingConvention = C)] public static extern int tiltyard_battle_save(BattleHandle battle, out ValueHandle saved);
        [DllImport(Library, CallingConvention = C)] public static extern void tiltyard_battle_free(IntPtr battle);

        [DllImport(Library, CallingConvention = C)] public static extern int tiltyard_value_parse(byte[] json, out ValueHandle value);
        [DllImport(Library, CallingConvention = C)] public static extern int tiltyard_set_int(ValueHandle value, byte[] path, long number);
        [DllImport(Library, CallingConvention = C)] public static extern int tiltyard_set_float(ValueHandle value, byte[] path, double number);
        [DllImport(Library, CallingConvention = C)] public static extern int tiltyard_set_text(ValueHandle value, byte[] path, byte[] text);
        [DllImport(Library, CallingConvention = C)] public static extern int tiltyard_set_json(ValueHandle value, byte[] path, byte[] json);
        [DllImport(Library, CallingConvention = C)] public static extern int tiltyard_get_kind(ValueHandle value, byte[] path, out Kind kind);
        [DllImport(Library, CallingConvention = C)] public static extern int tiltyard_get_int(ValueHandle value, byte[] path, out long number);
        [DllImport(Library, CallingConvention = C)] public static extern int tiltyard_get_float(ValueHandle value, byte[] path, out double number);
        [DllImport(Library, CallingConvention = C)] public static extern int tiltyard_get_bool(ValueHandle value, byte[] path, out byte truth);
        [DllImport(Library, CallingConvention = C)] public static extern int tiltyard_get_text(ValueHandle value, byte[] path, out IntPtr text);
        [DllImport(Library, CallingConvention = C)] public static extern int tiltyard_get_length(ValueHandle value, byte[] path, out UIntPtr length);
        [DllImport(Library, CallingConvention = C)] public static extern int tiltyard_get_names(ValueHandle value, byte[] path, out ValueHandle names);
        [DllImport(Library, CallingConvention = C)] public static extern void tiltyard_value_free(IntPtr value);

        public static byte[] Utf8(string text)
        {
            if (text.IndexOf('\0') >= 0) throw new TiltyardException(ErrorKind.Input, "text for the rules cannot hold a NUL");
            return Encoding.UTF8.GetBytes(text + "\0");
        }

        public static string Text(IntPtr start)
        {
            int length = 0;
            while (Marshal.ReadByte(start, length) != 0) length++;
            var bytes = new byte[length];
            Marshal.Copy(start, bytes, 0, length);
            return Encoding.UTF8.GetString(bytes);
        }

        /// <summary>It must run on the thread that made the call, before any other.</summary>
        public static void Check(int status)
        {
            if (status == 0) return;
            string message = Text(tiltyard_message());
            if (status == (int)ErrorKind.Cancelled) throw new OperationCanceledException(message);
            throw new TiltyardException((ErrorKind)status, message, tiltyard_failure(out var failure) == 0 ? failure.Take() : (Value?)null);
        }
    }
}
