#nullable enable
using System;
using System.Collections.Generic;
using System.Threading;
using static Tiltyard.Native;

namespace Tiltyard
{
    /// <summary>One of a pack's functions or battles. Threads may share it. Its arguments are values, and are never run as Tilt.</summary>
    public sealed class Function : IDisposable
    {
        readonly FunctionHandle handle;

        internal Function(FunctionHandle handle) => this.handle = handle;

        /// <summary>The value of a function that draws nothing. Give a list as <see cref="Value.List"/>, since C# spreads an array.</summary>
        public Value Call(params Value[] arguments)
        {
            using var given = ValueHandle.Of(arguments ?? new[] { Value.None });
            Check(tiltyard_call(handle, given, out var result));
            return result.Take();
        }

        /// <summary>Plays it once, with its log. A seed gives the events that `tiltyard play --seed` does.</summary>
        public Played Play(IEnumerable<Value> arguments, PlayOptions? options = null)
        {
            options ??= new PlayOptions();
            var (seed, dice) = (options.Seed ?? Dice.NewSeed(), options.Dice);
            using ValueHandle given = ValueHandle.Of(Value.List(arguments)), how = ValueHandle.Of(options.AsValue(seed));
            ValueHandle? played = null;
            Rolling.Check(dice, () => tiltyard_play_as(handle, given, how, dice == null ? null : Rolling.Callback, IntPtr.Zero, out played));
            return new Played(played!.Take(), dice == null ? seed : (ulong?)null);
        }

        /// <summary>Plays a battle up to its first choice. With dice, the seed is for the computer's players alone.</summary>
        public Battle Start(IEnumerable<Value> arguments, ulong? seed = null, Roll? dice = null)
        {
            using var given = ValueHandle.Of(Value.List(arguments));
            BattleHandle? battle = null;
            Rolling.Check(dice, () => dice == null
                ? tiltyard_start(handle, given, seed ?? Dice.NewSeed(), 0, out battle)
                : tiltyard_start_with(handle, given, Rolling.Callback, IntPtr.Zero, seed ?? Dice.NewSeed(), out battle));
            return new Battle(battle!, dice, new object());
        }

        /// <summary>A battle's odds: exact if that fits the budget, and otherwise simulated. It can take seconds.</summary>
        public Odds Odds(IEnumerable<Value> arguments, OddsOptions? options = null, CancellationToken token = default)
        {
            using var given = ValueHandle.Of(Value.List(arguments));
            return CancelHandle.With(options, token, (how, cancel) =>
            {
                Check(tiltyard_odds(handle, given, how, cancel, out var odds));
                return new Odds(odds.Take());
            });
        }

        /// <summary>All that it can return, each with its probability.</summary>
        public Distribution Distribution(IEnumerable<Value> arguments, OddsOptions? options = null, CancellationToken token = default)
        {
            using var given = ValueHandle.Of(Value.List(arguments));
            return CancelHandle.With(options, token, (how, cancel) =>
            {
                Check(tiltyard_distribution(handle, given, how, cancel, out var distribution));
                return new Distribution(distribution.Take());
            });
        }

        public void Dispose() => handle.Dispose();
    }
}
