#nullable enable
using System;
using System.Runtime.ExceptionServices;

namespace Tiltyard
{
    /// <summary>The game's own dice. It gives a whole number from low to high, both included and each as likely as the next.</summary>
    public delegate long Roll(long low, long high);

    public static class Dice
    {
        /// <summary>Fair for any range, also one that is too wide for Random.Next.</summary>
        public static Roll From(Random random) => (low, high) =>
        {
            ulong most = unchecked((ulong)(high - low)), mask = most, drawn;
            for (int shift = 1; shift < 64; shift *= 2) mask |= mask >> shift;
            var bytes = new byte[8];
            do
            {
                random.NextBytes(bytes);
                drawn = BitConverter.ToUInt64(bytes, 0) & mask;
            } while (drawn > most);
            return unchecked(low + (long)drawn);
        };

        internal static ulong NewSeed() => (ulong)(uint)Guid.NewGuid().GetHashCode() % 1_000_000;
    }

    /// <summary>
    /// One call that may roll the game's dice. An exception must not unwind the library's frames, so it waits here until a
    /// roll that is out of range has ended the call.
    /// </summary>
    internal sealed class Rolling
    {
        // The library rolls on the caller's own thread, so no context needs to outlive a call.
        [ThreadStatic] static Rolling? present;
        readonly Roll? roll;
        ExceptionDispatchInfo? thrown;

        /// <summary>It is static, since IL2CPP can point to nothing else, and so it is never collected.</summary>
        public static readonly Native.Roller Callback = Ask;

        Rolling(Roll? roll) => this.roll = roll;

        // IL2CPP knows this attribute by its name alone.
        [AttributeUsage(AttributeTargets.Method)]
        sealed class MonoPInvokeCallbackAttribute : Attribute
        {
            public MonoPInvokeCallbackAttribute(Type type) { }
        }

        [MonoPInvokeCallback(typeof(Native.Roller))]
        static long Ask(IntPtr context, long low, long high)
        {
            var call = present;
            try
            {
                if (call?.roll != null && call.thrown == null) return call.roll(low, high);
            }
            catch (Exception exception)
            {
                call!.thrown = ExceptionDispatchInfo.Capture(exception);
            }
            return low > long.MinValue ? low - 1 : unchecked(high + 1);
        }

        /// <summary>Makes a call that gives a status, and throws what the dice threw, or else what the status says.</summary>
        public static void Check(Roll? roll, Func<int> call)
        {
            var (outer, own) = (present, new Rolling(roll));
            present = own;
            int status;
            try
            {
                status = call();
            }
            finally
            {
                present = outer;
            }
            own.thrown?.Throw();
            Native.Check(status);
        }
    }
}
