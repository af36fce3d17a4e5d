#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Tiltyard
{
    public enum Side { First, Second }

    /// <summary>How a battle ends, for the first side. One that meets the step limit is unfinished.</summary>
    public enum Outcome { Win, Loss, Draw, Unfinished }

    public abstract class Result
    {
        private protected Result(Value data) => Data = data;

        /// <summary>All of it, with the fields of the command's JSON.</summary>
        public Value Data { get; }

        private protected T Named<T>(string field) => (T)Enum.Parse(typeof(T), Data[field].AsText, true);

        private protected double? Number(string field) => Data[field].IsNone ? (double?)null : Data[field].AsDouble;

        public override string ToString() => Data.ToString();
    }

    /// <summary>One line of a battle's log.</summary>
    public sealed class BattleEvent : Result
    {
        BattleEvent(Value data) : base(data) { }

        internal static IReadOnlyList<BattleEvent> All(Value events) => events.Items.Select(it => new BattleEvent(it)).ToList();

        /// <summary>The word after `log`, or "choice" for a player's.</summary>
        public string Kind => Data["kind"].AsText;

        public string Text => Data["text"].AsText;

        /// <summary>A record of the values that its `log` names.</summary>
        public Value Values => Data["values"];

        public long? Round => Data.Find("round")?.AsLong;
    }

    /// <summary>What happened in one battle, or in one run of a function.</summary>
    public sealed class Played : Result
    {
        internal Played(Value data, ulong? seed) : base(data) => (Seed, Events) = (seed, BattleEvent.All(data["events"]));

        /// <summary>Null with the game's own dice.</summary>
        public ulong? Seed { get; }

        public IReadOnlyList<BattleEvent> Events { get; }
        public Outcome? Outcome => Data.Find("outcome") is null ? (Outcome?)null : Named<Outcome>("outcome");

        /// <summary>What a function gave.</summary>
        public Value Value => Data.Find("value") ?? Value.None;

        /// <summary>A record of its `var` arguments, as they were left.</summary>
        public Value Changed => Data["changed"];

        public Value Tracks => Data["tracks"];
    }

    /// <summary>The choice that a battle waits for.</summary>
    public sealed class Waiting : Result
    {
        internal Waiting(Value data) : base(data) { }

        public Side Side => Named<Side>("side");
        public string Name => Data["name"].AsText;
        public IReadOnlyList<Value> Options => Data["options"].Items;

        /// <summary>If the other side chooses at the same time, its options.</summary>
        public IReadOnlyList<Value> OtherOptions => Data["other_options"].Items;
    }

    public abstract class Measured : Result
    {
        private protected Measured(Value data) : base(data) { }

        /// <summary>If not, it was simulated.</summary>
        public bool IsExact => Data["method"] == "exact";

        /// <summary>A bound if it is exact, and otherwise half the width of the widest 95% interval.</summary>
        public double Error => Data["error"].AsDouble;

        /// <summary>If search played in place of best or sloppy, a sentence that says so.</summary>
        public string? StandIn => Data.Find("stand_in") is Value text && !text.IsNone ? text.AsText : null;
    }

    public sealed class Odds : Measured
    {
        internal Odds(Value data) : base(data) { }

        public double Win => Data["outcomes"]["win"].AsDouble;
        public double Loss => Data["outcomes"]["loss"].AsDouble;
        public double Draw => Data["outcomes"]["draw"].AsDouble;
        public double Stalemate => Data["outcomes"]["stalemate"].AsDouble;
        public double Unfinished => Data["outcomes"]["unfinished"].AsDouble;

        /// <summary>A record of each track's mean, error and the rest.</summary>
        public Value Tracks => Data["tracks"];
    }

    /// <summary>All that a function can return.</summary>
    public sealed class Distribution : Measured
    {
        internal Distribution(Value data) : base(data) { }

        public double? Mean => Number("mean");

        /// <summary>In ascending order.</summary>
        public IReadOnlyList<(Value Value, double Probability)> Values =>
            Data["values"].Items.Select(it => (it["value"], it["probability"].AsDouble)).ToList();
    }

    /// <summary>What one option is worth to the side that chooses.</summary>
    public sealed class Worth : Result
    {
        internal Worth(Value data, bool isExact) : base(data) => IsExact = isExact;

        public Value Option => Data["option"];
        public bool IsExact { get; }

        /// <summary>Its wins less its losses, or what it has of the goal. Null if there were too many options to try it.</summary>
        public double? Edge => Number("worth");

        public double? Error => Number("error");

        /// <summary>If it is exact, how often best play takes it.</summary>
        public double? Share => Number("share");
    }
}
