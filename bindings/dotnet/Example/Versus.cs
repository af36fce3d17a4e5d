// Asks a person for the first side's moves, and has the computer play the second, with the game's own dice.
//
//   dotnet run --project bindings/dotnet/Example examples/monsters Cindercub Brookfin

using Tiltyard;

using var pack = Pack.Load(args[0]);
using var function = pack.Function(pack.Battles[0]);
using var battle = function.Start(args.Skip(1).Select(name => (Value)name), dice: Dice.From(new Random()));
while (battle.Waiting is { } waiting)
{
    foreach (var line in battle.Choose(waiting.Side == Side.First ? Ask(waiting) : battle.Suggest("search:200"))) Console.WriteLine(line.Text);
}
Console.WriteLine($"The outcome is: {battle.Outcome}");

static Value Ask(Waiting waiting)
{
    Console.WriteLine($"Which {waiting.Name}? " + string.Join("  ", waiting.Options.Select((option, at) => $"{at + 1}) {option}")));
    while (Console.ReadLine() is { } line)
    {
        if (int.TryParse(line, out int number) && number >= 1 && number <= waiting.Options.Count) return waiting.Options[number - 1];
        Console.WriteLine($"Type a number from 1 to {waiting.Options.Count}.");
    }
    Environment.Exit(0);
    return Value.None;
}
