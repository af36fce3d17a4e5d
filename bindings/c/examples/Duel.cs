// Plays a duel from C#, as Unity and Godot would.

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
  // Text comes back as an IntPtr, since the runtime would free a string, and this one is the value's.
  [DllImport(Library)] public static extern int tiltyard_get_json(IntPtr value, [MarshalAs(Utf8)] string path, out IntPtr json);
  [DllImport(Library)] public static extern void tiltyard_value_free(IntPtr value);
  [DllImport(Library)] public static extern void tiltyard_function_free(IntPtr function);
  [DllImport(Library)] public static extern void tiltyard_pack_free(IntPtr pack);

  public static void Check(int status) {
    if (status != 0) throw new Exception(Marshal.PtrToStringUTF8(tiltyard_message()));
  }

  // Reads a part of a result, and frees the result.
  public static string Take(IntPtr value, string path) {
    try {
      IntPtr json;
      Check(tiltyard_get_json(value, path, out json));
      return Marshal.PtrToStringUTF8(json);
    } finally {
      tiltyard_value_free(value);
    }
  }
}

static class Duel {
  static readonly Random Dice = new Random();

  // Under IL2CPP, mark this [AOT.MonoPInvokeCallback(typeof(Tiltyard.Roll))].
  static long Roll(IntPtr context, long low, long high) => Dice.Next((int)low, (int)high + 1);

  static void Main() {
    IntPtr pack, duel, fighters, played;
    Tiltyard.Check(Tiltyard.tiltyard_pack_load("duel", out pack));
    Tiltyard.Check(Tiltyard.tiltyard_pack_function(pack, "duel", out duel));
    Tiltyard.Check(Tiltyard.tiltyard_value_parse("[\"Warrior\", \"Wizard\"]", out fighters));

    Tiltyard.Check(Tiltyard.tiltyard_play(duel, fighters, 7, 0, out played));
    Console.WriteLine(Tiltyard.Take(played, "events"));

    Tiltyard.Check(Tiltyard.tiltyard_play_with(duel, fighters, Roll, IntPtr.Zero, out played));
    Console.WriteLine("With the game's own dice: " + Tiltyard.Take(played, "outcome"));

    Tiltyard.tiltyard_value_free(fighters);
    Tiltyard.tiltyard_function_free(duel);
    Tiltyard.tiltyard_pack_free(pack);
  }
}
