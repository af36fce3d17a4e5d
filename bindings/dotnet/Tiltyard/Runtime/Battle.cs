#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using static Tiltyard.Native;

namespace Tiltyard
{
    /// <summary>
    /// A battle that waits at each choice. After any exception it is as it was. Threads take turns at it, but a search or a
    /// solve works on a copy, so the game can go on reading it meanwhile.
    /// </summary>
    public sealed class Battle : IDisposable
    {
        delegate int Getter(BattleHandle battle, out ValueHandle value);

        readonly BattleHandle handle;
        readonly Roll? dice;
        /// <summary>It is locked during each call. Copies share their dice, and so share this.</summary>
        readonly object turn;

        internal Battle(BattleHandle handle, Roll? dice, object turn) => (this.handle, this.dice, this.turn) = (handle, dice, turn);

        void Do(Func<int> call)
        {
            if (Monitor.IsEntered(turn)) throw new InvalidOperationException("a battle's dice may not use that battle");
            lock (turn) Rolling.Check(dice, call);
        }

        Value Get(Getter get)
        {
            ValueHandle? value = null;
            Do(() => get(handle, out value));
            return value!.Take();
        }

        /// <summary>Null once it is over.</summary>
        public Waiting? Waiting => Get(tiltyard_battle_waiting) is { IsNone: false } waiting ? new Waiting(waiting) : null;

        /// <summary>A record of its `var` arguments and its own variables.</summary>
        public Value State => Get(tiltyard_battle_state);

        /// <summary>Null while it waits.</summary>
        public Outcome? Outcome => Waiting == null ? new Played(Get(tiltyard_battle_played), null).Outcome : null;

        /// <summary>All that has happened so far.</summary>
        public IReadOnlyList<BattleEvent> Events => BattleEvent.All(Get(tiltyard_battle_played)["events"]);

        /// <summary>A record, which is empty until it is over.</summary>
        public Value Tracks => Get(tiltyard_battle_played)["tracks"];

        /// <summary>Takes one of the options that it waits with, and gives the events up to the next choice.</summary>
        public IReadOnlyList<BattleEvent> Choose(Value option)
        {
            using var given = ValueHandle.Of(option);
            return BattleEvent.All(Get((BattleHandle battle, out ValueHandle events) => tiltyard_battle_choose_value(battle, given, out events)));
        }

        T Consider<T>(OddsOptions? options, CancellationToken token, Func<Battle, ValueHandle, CancelHandle, T> work)
        {
            using var copy = Copy();
            return CancelHandle.With(options, token, (how, cancel) => work(copy, how, cancel));
        }

        /// <summary>The option that a computer player would take, such as "search:1000". It changes nothing.</summary>
        public Value Suggest(string? players = null, CancellationToken token = default) => Suggest(new OddsOptions { Players = players }, token);

        public Value Suggest(OddsOptions options, CancellationToken token = default) => Consider(options, token, (copy, how, cancel) =>
        {
            Check(tiltyard_battle_suggest(copy.handle, how, cancel, out var index));
            return copy.Waiting!.Options[(int)index];
        });

        /// <summary>What each option is worth.</summary>
        public IReadOnlyList<Worth> Advice(OddsOptions? options = null, CancellationToken token = default) => Consider(options, token, (copy, how, cancel) =>
        {
            Check(tiltyard_battle_advice(copy.handle, how, cancel, out var given));
            var advice = given.Take();
            return advice["options"].Items.Select(option => new Worth(option, advice["is_exact"].AsBool)).ToList();
        });

        /// <summary>The odds from here.</summary>
        public Odds Odds(OddsOptions? options = null, CancellationToken token = default) => Consider(options, token, (copy, how, cancel) =>
        {
            Check(tiltyard_battle_odds(copy.handle, how, cancel, out var odds));
            return new Odds(odds.Take());
        });

        public Battle Copy()
        {
            BattleHandle? copy = null;
            Do(() => tiltyard_battle_copy(handle, out copy));
            return new Battle(copy!, dice, turn);
        }

        /// <summary>Takes the last pick back, and says whether there was one.</summary>
        public bool Undo()
        {
            int status = 0;
            Do(() => (status = tiltyard_battle_undo(handle)) == (int)ErrorKind.Input ? 0 : status);
            return status == 0;
        }

        /// <summary>A short text for Pack.Resume, which any other language's Tiltyard reads too.</summary>
        public string Save() => Get(tiltyard_battle_save).AsText;

        public void Dispose() => handle.Dispose();
    }
}
