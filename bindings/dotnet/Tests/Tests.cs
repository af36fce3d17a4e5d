// Uses the packed package as a game would. Its arguments are the checkout and the `tiltyard` program.

using System.Diagnostics;
using System.Text.Json.Nodes;
using Tiltyard;

var (root, program) = (args[0], args[1]);
Value[] fighters = ["Warrior", "Wizard"], monsters = ["Cindercub", "Brookfin"];
using Pack duel = Pack.Load("duel"), versus = Pack.Load(Path.Combine(root, "examples/monsters"));
using var small = Pack.FromFiles(("a.tilt", """
    record Bag { name: text, share: float = 0.5, items: [int; ..3] = [], next: int? }
    fn same(bag: Bag) -> Bag { return bag }
    fn huge() -> int { return roll(0, 9000000000000000000) }
    fn divide(by: int) -> int {
      log note "é {by}"
      track seen["a/b~"] += 1
      track seen[""] += 2
      return 6 // by
    }
    battle coin() {
      let call = choose(first, "call", [1, 2])
      return if 1d2 == call { win } else { loss }
    }
    """));

Test("a seed gives the command's events", () =>
{
    foreach (ulong seed in new ulong[] { 7, ulong.MaxValue })
    {
        var played = duel.Function("duel").Play(fighters, new() { Seed = seed });
        var printed = Command("play", "duel", "Warrior", "Wizard", "--seed", $"{seed}");
        Same(Texts(printed), played.Events.Select(it => it.Text));
        Equal((string)printed["outcome"]!, played.Outcome.ToString()!.ToLowerInvariant());
    }
});

Test("a live battle is the command's, through a save, a copy and an undo", () =>
{
    var battle = versus.Function("duel").Start(monsters, seed: 3);
    Equal(false, battle.Undo());
    while (battle.Waiting != null)
    {
        var (before, option) = (battle.State, battle.Suggest("search:50"));
        battle.Copy().Choose(option);
        battle.Choose(battle.Waiting.Options[^1]);
        Equal((true, before), (battle.Undo(), battle.State));
        battle.Choose(option);
        battle = versus.Resume(battle.Save());
    }
    var printed = Command("play", "examples/monsters", "Cindercub", "Brookfin", "--seed", "3", "--players", "search:50");
    Same(Texts(printed), battle.Events.Select(it => it.Text));
    Equal(true, battle.Outcome is Outcome.Win or Outcome.Loss);
});

Test("odds and advice are exact", () =>
{
    var odds = duel.Function("duel").Odds(fighters);
    Equal((true, 0.999392084), (odds.IsExact, Math.Round(odds.Loss, 9)));
    Equal(0.627953, Math.Round(duel.WithValues(("Warrior.atk", 27)).Function("duel").Odds(fighters).Win, 6));
    var coin = small.Function("coin").Start([]);
    Equal(0.5, Math.Round(coin.Odds().Win, 9));
    Same([(1, 0.0), (2, 0.0)], coin.Advice().Select(it => (it.Option.AsInt, Math.Round(it.Edge!.Value, 9) + 0)));
    Same([((Value)3, 1.0)], small.Function("divide").Distribution([2]).Values);
});

Test("values cross whole", () =>
{
    var bag = small.Function("same").Call(Value.Record(("name", "Ōni 😀"), ("share", 0.1f), ("items", new Value[] { long.MaxValue, -1 })));
    Equal(Value.Record(("name", "Ōni 😀"), ("share", 0.1), ("items", new Value[] { long.MaxValue, -1 }), ("next", Value.None)), bag);
    Same<Value>([16777217L, 1.5, "A", 7L, 7L, 7L, 7L], [16777217UL, 1.5m, 'A', (byte)7, (short)7, (ushort)7, 7u]);
    Equal(Value.Record(("", 2), ("a/b~", 1)), small.Function("divide").Play([2]).Tracks["seen"]);
    Equal(70, duel.Function("strike").Play(["Wizard", "Warrior"], new() { Seed = 7 }).Changed["defender"]["hp"].AsInt);
    Throws<TiltyardException>(() => small.Function("same").Call(Value.Record(("name", "x"), ("share", double.NaN))));
});

Test("an error has its kind, its place and the events before it", () =>
{
    var error = Throws<TiltyardException>(() => small.Function("divide").Play([0]));
    Equal((ErrorKind.Rules, "a.tilt", 8, "é 0"), (error.Kind, error.File!, error.Line!.Value, error.Events[0].Text));
    Equal(ErrorKind.Pack, Throws<TiltyardException>(() => Pack.FromFiles(("a.tilt", "fn ("))).Kind);
    Equal(ErrorKind.Input, Throws<TiltyardException>(() => duel.Function("duel").Play(["Warior", "Wizard"])).Kind);
});

Test("the game's dice may roll past 2^31", () =>
{
    var (huge, dice) = (small.Function("huge"), Dice.From(new Random(1)));
    var rolls = Enumerable.Range(0, 400).Select(_ => huge.Play([], new() { Dice = dice }).Value.AsLong).ToList();
    Equal(true, rolls.Average(it => it / 9e18) is > 0.44 and < 0.56);
    Same([-1, 0, 1], Enumerable.Range(0, 100).Select(_ => dice(-1, 1)).Distinct().Order());
    Equal(true, dice(long.MinValue, long.MaxValue) != dice(long.MinValue, long.MaxValue));
});

Test("an exception in the dice comes out whole, and leaves the battle as it was", () =>
{
    var (thrown, isBroken) = (new FormatException(), true);
    var battle = small.Function("coin").Start([], dice: (low, high) => isBroken ? throw thrown : high);
    Equal(thrown, Throws<FormatException>(() => battle.Choose(2)));
    isBroken = false;
    GC.Collect();
    battle.Choose(2);
    Equal(Outcome.Win, battle.Outcome);
    Throws<OverflowException>(() => small.Function("huge").Play([], new() { Dice = (low, high) => checked((int)high) }));
    battle = small.Function("coin").Start([], dice: (low, high) => battle.Undo() ? low : high);
    Throws<InvalidOperationException>(() => battle.Choose(1));
});

Test("handles outlive one another, and one that is disposed of is refused", () =>
{
    var pack = Pack.Load("duel");
    var damage = pack.Function("damage");
    pack.Dispose();
    pack.Dispose();
    Throws<ObjectDisposedException>(() => pack.Function("damage"));
    Parallel.For(0, 2000, _ => Equal(15, damage.Call(Value.Record(("name", "Ogre"), ("hp", 200), ("atk", 40)), "Warrior").AsInt));
    GC.Collect();
    GC.WaitForPendingFinalizers();
});

Test("a token ends a long simulation", () =>
{
    using var source = new CancellationTokenSource(50);
    var cancelled = Throws<OperationCanceledException>(() => duel.Function("duel").Odds(fighters, new() { Simulate = long.MaxValue }, source.Token));
    Equal(source.Token, cancelled.CancellationToken);
    Throws<TiltyardException>(() => duel.Function("duel").Odds(fighters, new() { Exact = true, Simulate = 100 }));
});

JsonNode Command(params string[] words)
{
    using var process = Process.Start(new ProcessStartInfo(program, [.. words, "--json"]) { WorkingDirectory = root, RedirectStandardOutput = true })!;
    return JsonNode.Parse(process.StandardOutput.BaseStream)!;
}

static IEnumerable<string> Texts(JsonNode played) => played["events"]!.AsArray().Select(it => (string)it!["text"]!);

static void Test(string name, Action test)
{
    test();
    Console.WriteLine($"ok: {name}");
}

static void Equal<T>(T expected, T found)
{
    if (!EqualityComparer<T>.Default.Equals(expected, found)) throw new Exception($"expected {expected}, but found {found}");
}

static void Same<T>(IEnumerable<T> expected, IEnumerable<T> found) => Equal(string.Join("\n", expected), string.Join("\n", found));

static T Throws<T>(Action work) where T : Exception
{
    try
    {
        work();
    }
    catch (T exception)
    {
        return exception;
    }
    throw new Exception($"expected {typeof(T).Name}");
}
