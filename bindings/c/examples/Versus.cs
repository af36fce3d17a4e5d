// Asks a person for the first side's moves, and has the computer play the second. Compile it with Tiltyard.cs.
//
//   mono Versus.exe examples/monsters duel '["Cindercub", "Brookfin"]'

using System;
using static Tiltyard;

static class Versus {
  static UIntPtr Ask(IntPtr waiting) {
    int count = Length(waiting, "options"), number;
    Console.WriteLine($"Which {Text(waiting, "name")}?");
    for (int at = 0; at < count; at++) Console.WriteLine($"  {at + 1}) {Json(waiting, "options/" + at)}");
    for (string line; (line = Console.ReadLine()) != null; Console.WriteLine($"Type a number from 1 to {count}.")) {
      if (int.TryParse(line, out number) && number >= 1 && number <= count) return (UIntPtr)(number - 1);
    }
    Environment.Exit(0);
    return UIntPtr.Zero;
  }

  static void Main(string[] words) {
    IntPtr pack, function, arguments, computer, battle, waiting, events, played;
    Check(tiltyard_pack_load(words[0], out pack));
    Check(tiltyard_pack_function(pack, words[1], out function));
    Check(tiltyard_value_parse(words[2], out arguments));
    Check(tiltyard_value_parse("{\"players\": \"search:200\"}", out computer));
    Check(tiltyard_start(function, arguments, (ulong)DateTime.Now.Ticks, 0, out battle));

    while (true) {
      Check(tiltyard_battle_waiting(battle, out waiting));
      if (waiting == IntPtr.Zero) break;
      UIntPtr index;
      if (Text(waiting, "side") == "first") {
        index = Ask(waiting);
      } else {
        Check(tiltyard_battle_suggest(battle, computer, IntPtr.Zero, out index));
      }
      Check(tiltyard_battle_choose(battle, index, out events));
      for (int at = 0; at < Length(events, ""); at++) Console.WriteLine(Text(events, at + "/text"));
      tiltyard_value_free(events);
      tiltyard_value_free(waiting);
    }
    Check(tiltyard_battle_played(battle, out played));
    Console.WriteLine("The outcome is: " + Text(played, "outcome"));

    tiltyard_value_free(played);
    tiltyard_battle_free(battle);
    tiltyard_value_free(computer);
    tiltyard_value_free(arguments);
    tiltyard_function_free(function);
    tiltyard_pack_free(pack);
  }
}
