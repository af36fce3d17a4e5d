"""Asks Icepool one of the questions in battles/pools.tilt, and prints the mean and its seconds."""

import sys
import time

from icepool import Die, d

# Dice explode until about as little is left out as Tiltyard leaves.
D6_EXPLOSIONS, D10_EXPLOSIONS = 22, 17


def successes() -> Die:
    return 20 @ (d(10) >= 7)


def keep() -> Die:
    return d(10).highest(12, 3)


def best_score() -> Die:
    score = d(6).highest(4, 3)
    return score.highest(6, 1)


def two_aces() -> Die:
    return 2 @ d(6).explode(depth=D6_EXPLOSIONS)


def roll_and_keep() -> Die:
    return d(10).explode(depth=D10_EXPLOSIONS).highest(6, 3)


def cancel() -> Die:
    left = d(6).pool(6) - d(6).pool(5)
    return left.highest(1).sum()


if __name__ == "__main__":
    began = time.perf_counter()
    mean = globals()[sys.argv[1]]().mean()
    print(f"{float(mean):.12f} {time.perf_counter() - began:.4f}")
