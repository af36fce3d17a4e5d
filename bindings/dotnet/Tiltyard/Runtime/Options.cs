#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;

namespace Tiltyard
{
    /// <summary>Who plays, and with which seed.</summary>
    public abstract class Options
    {
        /// <summary>Such as "rated", "search:1000" or "best,random". With none, both sides play their best.</summary>
        public string? Players { get; set; }

        /// <summary>A track to play for, in place of winning.</summary>
        public string? Goal { get; set; }

        /// <summary>With none, a battle takes a new one, and a simulation takes 1.</summary>
        public ulong? Seed { get; set; }

        public long? MaxSteps { get; set; }

        private protected Value AsValue(ulong? seed, params (string Name, Value Value)[] own)
        {
            var shared = new (string Name, Value Value)[] { ("players", Players), ("goal", Goal), ("seed", Whole(seed)), ("max_steps", MaxSteps ?? Value.None) };
            return Value.Record(shared.Concat(own).Where(option => !option.Value.IsNone).ToArray());
        }

        /// <summary>As text, since it may be more than an int of the rules can hold.</summary>
        private protected static Value Whole(ulong? number) => number?.ToString(CultureInfo.InvariantCulture);
    }

    public sealed class PlayOptions : Options
    {
        /// <summary>Which of the seed's battles, from 0.</summary>
        public ulong Number { get; set; }

        /// <summary>With these, the seed is for the computer's players alone.</summary>
        public Roll? Dice { get; set; }

        /// <summary>The first options to take.</summary>
        public IReadOnlyList<Value> Choices { get; set; } = Array.Empty<Value>();

        internal Value AsValue(ulong seed) => AsValue(seed, ("number", Whole(Number)), ("choices", Value.List(Choices)));
    }

    public sealed class OddsOptions : Options
    {
        /// <summary>Tries far harder before it simulates.</summary>
        public bool Exact { get; set; }

        /// <summary>Simulates so many battles.</summary>
        public long? Simulate { get; set; }

        /// <summary>0 for one on each core. The result does not depend on it.</summary>
        public int Threads { get; set; }

        /// <summary>The tracks whose whole distributions are wanted.</summary>
        public IReadOnlyList<string> Detail { get; set; } = Array.Empty<string>();

        internal Value AsValue() => Exact && Simulate != null
            ? throw new TiltyardException(ErrorKind.Input, "give `Exact` or `Simulate`, but not both")
            : AsValue(Seed, ("exact", Exact), ("simulate", Simulate ?? Value.None), ("threads", Threads), ("detail", Value.List(Detail.Select(name => (Value)name))));
    }
}
