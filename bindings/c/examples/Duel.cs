// Plays a duel from C#, as Unity and Godot would. Compile it with Tiltyard.cs.

using System;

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
