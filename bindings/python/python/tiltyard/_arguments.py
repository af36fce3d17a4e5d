"""Checks keywords, and puts Python's values into the few shapes that the native half reads."""

import dataclasses
import math
import operator
import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from enum import Enum
from numbers import Integral, Real
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from ._errors import InputError
from ._native import Pack

MAX_STEPS = 1_000_000

Roll: TypeAlias = Callable[[int, int], int]
Script: TypeAlias = Sequence[int | bool | float]
Dice: TypeAlias = Roll | Script | random.Random
Players: TypeAlias = str | Sequence[str] | None
Choices: TypeAlias = str | Iterable[object]
Entrants: TypeAlias = str | Iterable[object] | None
Vary: TypeAlias = str | Iterable[str] | Mapping[str, str | Iterable[object]]
Pairs: TypeAlias = str | Iterable[str] | Mapping[str, str | float]
Item: TypeAlias = bool | int | float | str
Varied: TypeAlias = str | tuple[str, str | list[Item]] | tuple[str, int, int, int]


class Who(NamedTuple):
    players: str | None
    goal: str | None


class How(NamedTuple):
    exact: bool
    simulate: int | None
    seed: int
    max_steps: int
    threads: int
    who: Who


class Throw(NamedTuple):
    seed: int
    number: int
    dice: Roll | Script | None
    max_steps: int
    who: Who
    choices: str | list[object]


class Seats(NamedTuple):
    battle: str | None
    arguments: Sequence[object]
    rows: Sequence[object]
    columns: Sequence[object]
    metric: str | None


class Wishes(NamedTuple):
    conditions: list[str]
    top: int
    lowest: bool
    tries: int | None


class Aims(NamedTuple):
    claims: list[str]
    targets: list[str]
    tries: int | None
    write_to: Path | None


def whole(name: str, number: object, least: int = 0, most: int = 2**64 - 1) -> int:
    """`1e6` will do for a million."""
    if isinstance(number, float) and number.is_integer():
        number = int(number)
    if isinstance(number, bool) or not isinstance(number, Integral) or not least <= int(number) <= most:
        raise InputError(f"`{name}` must be a whole number from {least} to {most:,}, not {number!r}")
    return int(number)


def most_tries(tries: int | None) -> int | None:
    return None if tries is None else whole("tries", tries, 1, 2**32 - 1)


def who(players: Players, goal: str | None) -> Who:
    if isinstance(players, list | tuple) and all(isinstance(player, str) for player in players):
        players = ",".join(players)
    if not isinstance(players, str | None):
        raise InputError(f'`players` must be their names, as in "best,random", not a {type(players).__name__}')
    return Who(players, text("goal", goal))


def how(exact: bool, simulate: int | None, seed: int, max_steps: int, threads: int | None, playing: Who) -> How:
    if exact and simulate is not None:
        raise InputError("give `exact` or `simulate`, not both")
    return How(
        bool(exact),
        None if simulate is None else whole("simulate", simulate, 1),
        whole("seed", seed),
        whole("max_steps", max_steps, 1),
        0 if threads is None else whole("threads", threads, 1, 1024),
        playing,
    )


def roller(dice: Dice | None) -> Roll | Script | None:
    if isinstance(dice, random.Random):
        return dice.randint
    if getattr(dice, "__name__", None) in ("randrange", "integers", "randint") and not _is_randint(dice):
        raise InputError("this `dice` would never give `high`: give a `random.Random`, or a function that can")
    return dice


def throw(seed: int | None, number: int, dice: Dice | None, max_steps: int, playing: Who, choices: Choices) -> Throw:
    """With a function for dice, a seed is for the computer's players alone."""
    dice = roller(dice)
    if dice is not None and (number != 0 or (seed is not None and (playing.players is None or not callable(dice)))):
        raise InputError("give `dice` or a `seed` and `number`, not both")
    if callable(dice) and max_steps != MAX_STEPS:
        raise InputError("`max_steps` cannot be changed when `dice` is a function")
    seed = Pack.new_seed() if seed is None else whole("seed", seed)
    script = choices if isinstance(choices, str) else list(choices)
    return Throw(seed, whole("number", number), dice, whole("max_steps", max_steps, 1), playing, script)


def _is_randint(roll: object) -> bool:
    """numpy has a `randint` too, which leaves `high` out."""
    return getattr(roll, "__func__", None) is random.Random.randint


def text(name: str, given: str | None) -> str | None:
    if not isinstance(given, str | None):
        raise InputError(f"`{name}` must be Tilt text or a name, not a {type(given).__name__}")
    return given


def texts(given: str | Iterable[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)


def pairs(given: Pairs) -> list[str]:
    """Each as `NAME=VALUE`."""
    return [f"{name}={value}" for name, value in given.items()] if isinstance(given, Mapping) else texts(given)


def seats(
    battle: str | None, arguments: Sequence[object], rows: Entrants, columns: Entrants, metric: str | None
) -> Seats:
    return Seats(
        text("battle", battle),
        arguments,
        _entrants("rows", rows),
        _entrants("columns", columns),
        text("metric", metric),
    )


def _entrants(name: str, given: Entrants) -> list[object]:
    if given is None:
        return []
    given = [given] if isinstance(given, str | Mapping) else given
    entrants = _records(given) if _is_frame(given) else list[object](given)
    if not entrants or any(isinstance(entrant, str) and not entrant.strip() for entrant in entrants):
        raise InputError(f"`{name}` is empty, or has a blank in it; leave it out for the whole table")
    return entrants


def _is_frame(thing: object) -> bool:
    return hasattr(thing, "columns") and hasattr(thing, "iterrows")


def _records(frame: Any) -> list[object]:  # noqa: ANN401
    """A blank cell takes its field's default, as it does in a sheet."""
    frame = frame.reset_index() if frame.index.name == "name" else frame
    return list(frame.astype(object).where(frame.notna(), None).to_dict("records"))


def varied(vary: Vary) -> list[Varied]:
    if isinstance(vary, Mapping):
        return [_varied(name.removesuffix("="), values) for name, values in vary.items()]
    return [*texts(vary)]


def _varied(name: str, values: str | Iterable[object]) -> Varied:
    if isinstance(values, str):
        return name, values
    if isinstance(values, tuple) and len(values) == 2:
        low, high = values
        raise InputError(
            f'for the range of `{name}`, write "{low}..{high}"; for just those two values, [{low}, {high}]'
        )
    if isinstance(values, range) and values:
        return name, min(values[0], values[-1]), max(values[0], values[-1]), abs(values.step)
    if not isinstance(values, Iterable) or not (listed := [_item(name, value) for value in values]):
        raise InputError(f'`{name}` needs a range or some values, as in range(10, 41), "10%..30%" or [10, 20]')
    return name, listed


def _written(item: Item) -> str:
    return str(item).lower() if isinstance(item, bool) else str(item)


def _item(name: str, value: object) -> Item:
    match value if type(value) in (bool, int, float, str) else plain(value):
        case int(simple) | str(simple):
            return simple
        case float(number) if math.isfinite(number):
            return number
        case list(items):
            return f"[{', '.join(_written(_item(name, item)) for item in items)}]"
    raise InputError(f"`{name}` cannot be {value!r}")


def plain(thing: Any) -> object:  # noqa: ANN401
    """One step from an enum, a dataclass or numpy's or pandas's values to a built-in type, or else `None`."""
    if isinstance(thing, Enum):
        return thing.name
    if isinstance(thing, str):
        return "".join(thing)
    if isinstance(thing, Integral):
        return operator.index(thing)
    if getattr(thing, "shape", None) == () and hasattr(thing, "item"):
        # By its digits, so that a float32's 0.1 is the rules' 10%.
        return float(str(thing)) if isinstance(thing, Real) else thing.item()
    if isinstance(thing, Real | Decimal):
        return float(thing)
    if dataclasses.is_dataclass(thing) and not isinstance(thing, type):
        return {field.name: getattr(thing, field.name) for field in dataclasses.fields(thing)}
    if hasattr(thing, "_asdict"):
        return thing._asdict()
    if _is_frame(thing):
        return _records(thing)
    # A pandas row is a record, and a pandas column is a list.
    if isinstance(thing, Mapping) or (hasattr(thing, "keys") and all(isinstance(key, str) for key in thing.keys())):
        return dict(thing.dropna() if hasattr(thing, "dropna") else thing)
    if isinstance(thing, Sequence) and not isinstance(thing, bytes | bytearray):
        return list(thing[:1_000_000] if isinstance(thing, range) else thing)
    return thing.tolist() if hasattr(thing, "tolist") else None
