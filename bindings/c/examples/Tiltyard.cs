// The parts of tiltyard.h that the C# examples use.

using System;
using System.Runtime.InteropServices;

static class Tiltyard {
  const string Library = "tiltyard_c";
  const UnmanagedType Utf8 = UnmanagedType.LPUTF8Str;

  [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
  public delegate long Roll(IntPtr context, long low, long high);

  [DllImport(Library)] public static extern IntPtr tiltyard_message();
  [DllImport(Library)] public static extern int tiltyard_pack_load([MarshalAs(Utf8)] string path, out IntPtr pack);
  [DllImport(Library)] public static extern int tiltyard_pack_function(IntPtr pack, [MarshalAs(Utf8)] string name, out IntPtr function);
  [DllImport(Library)] public static extern int tiltyard_value_parse([MarshalAs(Utf8)] string json, out IntPtr value);
  [DllImport(Library)] public static extern int tiltyard_play(IntPtr function, IntPtr arguments, ulong seed, ulong number, out IntPtr played);
  [DllImport(Library)] public static extern int tiltyard_play_with(IntPtr function, IntPtr arguments, Roll roll, IntPtr context, out IntPtr played);
  [DllImport(Library)] public static extern int tiltyard_start(IntPtr function, IntPtr arguments, ulong seed, ulong number, out IntPtr battle);
  [DllImport(Library)] public static extern int tiltyard_battle_waiting(IntPtr battle, out IntPtr waiting);
  [DllImport(Library)] public static extern int tiltyard_battle_choose(IntPtr battle, UIntPtr index, out IntPtr events);
  [DllImport(Library)] public static extern int tiltyard_battle_suggest(IntPtr battle, IntPtr options, IntPtr cancel, out UIntPtr index);
  [DllImport(Library)] public static extern int tiltyard_battle_played(IntPtr battle, out IntPtr played);
  [DllImport(Library)] public static extern int tiltyard_get_length(IntPtr value, [MarshalAs(Utf8)] string path, out UIntPtr length);
  // Text comes back as an IntPtr, since the runtime would free a string, and this one is the value's.
  [DllImport(Library)] public static extern int tiltyard_get_json(IntPtr value, [MarshalAs(Utf8)] string path, out IntPtr json);
  [DllImport(Library)] public static extern int tiltyard_get_text(IntPtr value, [MarshalAs(Utf8)] string path, out IntPtr text);
  [DllImport(Library)] public static extern void tiltyard_battle_free(IntPtr battle);
  [DllImport(Library)] public static extern void tiltyard_value_free(IntPtr value);
  [DllImport(Library)] public static extern void tiltyard_function_free(IntPtr function);
  [DllImport(Library)] public static extern void tiltyard_pack_free(IntPtr pack);

  public static void Check(int status) {
    if (status != 0) throw new Exception(Marshal.PtrToStringUTF8(tiltyard_message()));
  }

  public static string Json(IntPtr value, string path) {
    IntPtr json;
    Check(tiltyard_get_json(value, path, out json));
    return Marshal.PtrToStringUTF8(json);
  }

  public static string Text(IntPtr value, string path) {
    IntPtr text;
    Check(tiltyard_get_text(value, path, out text));
    return Marshal.PtrToStringUTF8(text);
  }

  public static int Length(IntPtr value, string path) {
    UIntPtr length;
    Check(tiltyard_get_length(value, path, out length));
    return (int)length;
  }

  // Reads a part of a result, and frees the result.
  public static string Take(IntPtr value, string path) {
    try {
      return Json(value, path);
    } finally {
      tiltyard_value_free(value);
    }
  }
}
