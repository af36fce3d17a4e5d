#nullable enable
using System;
using System.Collections.Generic;

namespace Tiltyard
{
    /// <summary>Whose fault an error is: the files', the caller's, that of the rules as they ran, or Tiltyard's own.</summary>
    public enum ErrorKind { Pack = 1, Input = 2, Rules = 3, Cancelled = 4, Internal = 5 }

    /// <summary>Its message has the marked source.</summary>
    public sealed class TiltyardException : Exception
    {
        internal TiltyardException(ErrorKind kind, string message, Value? failure = null) : base(message)
        {
            Kind = kind;
            Title = failure?["title"].AsText ?? message;
            Events = failure is null ? Array.Empty<BattleEvent>() : BattleEvent.All(failure.Value["events"]);
            if (failure is Value place && !place["file"].IsNone) (File, Line, Column) = (place["file"].AsText, place["line"].AsInt, place["column"].AsInt);
        }

        public ErrorKind Kind { get; }

        /// <summary>The message in one line.</summary>
        public string Title { get; }

        public string? File { get; }
        public int? Line { get; }
        public int? Column { get; }

        /// <summary>For an error in the rules, the battle's log up to it.</summary>
        public IReadOnlyList<BattleEvent> Events { get; }
    }
}
