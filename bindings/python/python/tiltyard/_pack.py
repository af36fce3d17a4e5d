"""A pack, and all that can be asked of it."""

import json
import os
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal

from . import _native
from ._arguments import (
    MAX_STEPS,
    Aims,
    Choices,
    Dice,
    Entrants,
    Pairs,
    Players,
    Vary,
    Wishes,
    how,
    most_tries,
    pairs,
    roller,
    seats,
    text,
    texts,
    throw,
    varied,
    who,
    whole,
)
from ._battle import Battle, starting
from ._cluster import Executor, usable
from ._errors import InputError
from ._function import Function
from ._reports import Diff, Report
from ._results import Best, Checked, Distribution, Matrix, Odds, Played, Survey, Sweep, Tuned, Weights, read


class Pack:
    """A game's rules and sheets, read and checked. It never changes, so threads may share it, and it pickles.

    A battle's argument is a row's name or any Tilt expression if it is a `str`, and otherwise a value: a number, a
    bool, a list, or a dict of a record's fields. The keywords are the flags of the command of the same name.
    """

    _core: _native.Pack
    _path: Path | None

    def __init__(self, *_: object) -> None:
        raise TypeError("use Pack.load or Pack.from_files")

    @staticmethod
    def _of(native: "_native.Pack", path: Path | None) -> "Pack":
        pack = object.__new__(Pack)
        pack._core, pack._path = native, path
        return pack

    def _warned(self) -> "Pack":
        if found := self._core.warnings():
            warnings.warn(found.removeprefix("warning: "), stacklevel=3)
        return self

    @staticmethod
    def load(path: str | os.PathLike[str]) -> "Pack":
        """Loads a `.tilt` file, a folder of them, or, if there is no such folder, the built-in pack of that name."""
        return Pack._of(_native.Pack.load(path), Path(path).absolute() if Path(path).exists() else None)._warned()

    @staticmethod
    def from_files(files: Mapping[str, str | bytes]) -> "Pack":
        """Makes a pack of files in memory, by name. With none, it has only what Tilt has built in."""
        contents = {name: it.encode() if isinstance(it, str) else it for name, it in files.items()}
        if unfit := [name for name, it in contents.items() if not isinstance(it, bytes | bytearray)]:
            raise InputError(f"give the text or the bytes of `{unfit[0]}`; `Pack.load` reads from a path")
        return Pack._of(_native.Pack.from_files(contents), None)._warned()

    def with_settings(self, settings: Mapping[str, object]) -> "Pack":
        """The same pack with params or cells changed in order, as in `{"Warrior.atk": 30, "crit_chance": "10%"}`."""
        return Pack._of(self._core.with_settings(list(settings.items())), self._path)

    @property
    def battles(self) -> list[dict[str, Any]]:
        """The `name`, the `arguments` and the `help` of each battle."""
        return list(json.loads(self._core.battles()))

    @property
    def tables(self) -> dict[str, list[dict[str, Any]]]:
        """The rows of each table whose rows have names."""
        return self._core.tables()

    def function(self, name: str) -> Function:
        """The function or the battle of this name."""
        return Function(self, name)

    def play(
        self,
        *arguments: object,
        battle: str | None = None,
        seed: int | None = None,
        number: int = 0,
        dice: Dice | None = None,
        until: str | None = None,
        players: Players = None,
        goal: str | None = None,
        choices: Choices = (),
        max_steps: int = MAX_STEPS,
    ) -> Played:
        """Plays one battle. `dice` is a script, a `random.Random`, or a function of `low` and `high`."""
        if until is not None and dice is not None:
            raise InputError("`until` looks through a seed's battles, so it takes no `dice`")
        way = throw(seed, number, dice, max_steps, who(players, goal), choices)
        return Played(*json.loads(self._core.play(text("battle", battle), arguments, way, text("until", until))))

    def start(
        self,
        *arguments: object,
        battle: str | None = None,
        seed: int | None = None,
        number: int = 0,
        dice: Dice | None = None,
        choices: Choices = (),
        max_steps: int = MAX_STEPS,
    ) -> Battle:
        """Plays a battle through any `choices`, up to the next.

        With a function for `dice`, `seed` is for the computer's players.
        """
        way = starting(seed, number, dice, max_steps, choices)
        return Battle(self, self._core.start(text("battle", battle), arguments, way), way.dice)

    def resume(self, saved: str | bytes, *, dice: Dice | None = None) -> Battle:
        """Loads what `Battle.save` gave. A battle that had a function for its `dice` needs one again."""
        roll = roller(dice)
        if not isinstance(saved, str | bytes) or not (roll is None or callable(roll)):
            raise InputError("give the text that `save` gave, and for `dice` only a function or a `random.Random`")
        saved = saved if isinstance(saved, str) else saved.decode(errors="replace")
        return Battle(self, self._core.resume(saved, roll), roll)

    def odds(
        self,
        *arguments: object,
        battle: str | None = None,
        detail: str | Iterable[str] = (),
        players: Players = None,
        goal: str | None = None,
        exact: bool = False,
        simulate: int | None = None,
        seed: int = 1,
        max_steps: int = MAX_STEPS,
        threads: int | None = None,
        executor: Executor | None = None,
    ) -> Odds:
        """Who wins, and how often: exact if that fits the budget, and otherwise simulated."""
        way = how(exact, simulate, seed, max_steps, threads, who(players, goal))
        return Odds(*read(self._core.odds(text("battle", battle), arguments, texts(detail), way, usable(executor))))

    def eval(
        self,
        expression: str,
        *,
        players: Players = None,
        goal: str | None = None,
        exact: bool = False,
        simulate: int | None = None,
        seed: int = 1,
        max_steps: int = MAX_STEPS,
        threads: int | None = None,
        executor: Executor | None = None,
    ) -> Distribution:
        """The distribution of a Tilt expression, such as `3d6 + 2` or `damage(Wizard, Warrior)`."""
        way = how(exact, simulate, seed, max_steps, threads, who(players, goal))
        return Distribution(*read(self._core.eval(expression, way, usable(executor))))

    def check(
        self,
        *,
        claims: str | Iterable[str] = (),
        players: Players = None,
        goal: str | None = None,
        exact: bool = False,
        simulate: int | None = None,
        seed: int = 1,
        max_steps: int = MAX_STEPS,
        threads: int | None = None,
    ) -> Checked:
        """Whether its claims hold: all of them, or those that have these words in them."""
        data, _ = read(
            self._core.check(texts(claims), how(exact, simulate, seed, max_steps, threads, who(players, goal)))
        )
        if not data[0]["claims"]:
            warnings.warn("This pack has no claims, so none was checked.", stacklevel=2)
        return Checked(*data)

    def matrix(
        self,
        *arguments: object,
        battle: str | None = None,
        rows: Entrants = None,
        columns: Entrants = None,
        metric: str | None = None,
        both_seats: bool = False,
        players: Players = None,
        goal: str | None = None,
        exact: bool = False,
        simulate: int | None = None,
        seed: int = 1,
        max_steps: int = MAX_STEPS,
        threads: int | None = None,
        executor: Executor | None = None,
    ) -> Matrix:
        """Who beats whom. An argument `"_"` is a seat that the `rows` or the `columns` take in turn."""
        lineup = seats(battle, arguments, rows, columns, metric)
        way = how(exact, simulate, seed, max_steps, threads, who(players, goal))
        return Matrix(*read(self._core.matrix(lineup, both_seats, way, usable(executor))))

    def choices(
        self,
        *arguments: object,
        battle: str | None = None,
        side: Literal["first", "second"] | None = None,
        picture: str | Iterable[str] = (),
        at: Mapping[str, object] | None = None,
        players: Players = None,
        goal: str | None = None,
        exact: bool = False,
        simulate: int | None = None,
        seed: int = 1,
        max_steps: int = MAX_STEPS,
        threads: int | None = None,
    ) -> Survey:
        """How much skill matters, and whether each option is worth taking. `picture` names two numbers of the state."""
        if side not in ("first", "second", None):
            raise InputError(f'`side` must be "first" or "second", and not {side!r}')
        names = [name.strip() for given in texts(picture) for name in given.split(",")]
        fixed = [f"{name}={str(it).lower() if isinstance(it, bool) else it}" for name, it in (at or {}).items()]
        way = how(exact, simulate, seed, max_steps, threads, who(players, goal))
        return Survey(*read(self._core.choices(seats(battle, arguments, None, None, None), side, names, fixed, way)))

    def sweep(
        self,
        *arguments: object,
        vary: Vary,
        by: Vary = (),
        battle: str | None = None,
        rows: Entrants = None,
        columns: Entrants = None,
        metric: str | None = None,
        players: Players = None,
        goal: str | None = None,
        exact: bool = False,
        simulate: int | None = None,
        seed: int = 1,
        max_steps: int = MAX_STEPS,
        threads: int | None = None,
        executor: Executor | None = None,
    ) -> Sweep:
        """What one or two numbers do, as in `vary={"Warrior.atk": range(10, 41)}` or `vary="level=1..30"`.

        `by` names a table, each of whose rows gets a line.
        """
        lineup = seats(battle, arguments, rows, columns, metric)
        way = how(exact, simulate, seed, max_steps, threads, who(players, goal))
        return Sweep(*read(self._core.sweep(lineup, (varied(vary), varied(by)), way, usable(executor))))

    def best(
        self,
        *arguments: object,
        vary: Vary,
        where: str | Iterable[str] = (),
        top: int = 10,
        lowest: bool = False,
        tries: int | None = None,
        battle: str | None = None,
        rows: Entrants = None,
        columns: Entrants = None,
        metric: str | None = None,
        players: Players = None,
        goal: str | None = None,
        exact: bool = False,
        simulate: int | None = None,
        seed: int = 1,
        max_steps: int = MAX_STEPS,
        threads: int | None = None,
        executor: Executor | None = None,
    ) -> Best:
        """The best settings or line-ups, as in `vary={"Knight.weapon": "gear", "Knight.armour": ["Plate", "Robe"]}`."""
        lineup = seats(battle, arguments, rows, columns, metric)
        wishes = Wishes(texts(where), whole("top", top, 1, 1000), bool(lowest), most_tries(tries))
        way = how(exact, simulate, seed, max_steps, threads, who(players, goal))
        (data, notes), chart = read(self._core.best(lineup, (varied(vary), wishes), way, usable(executor)))
        return Best(data, chart, notes)

    def weights(
        self,
        *arguments: object,
        stats: str | Iterable[str] = (),
        steps: Pairs = (),
        without: str | None = None,
        adding: str | None = None,
        lists: str | Iterable[str] = (),
        battle: str | None = None,
        rows: Entrants = None,
        columns: Entrants = None,
        metric: str | None = None,
        players: Players = None,
        goal: str | None = None,
        exact: bool = False,
        simulate: int | None = None,
        seed: int = 1,
        max_steps: int = MAX_STEPS,
        threads: int | None = None,
        executor: Executor | None = None,
    ) -> Weights:
        """What a step of each stat is worth, or each row of the table that `without` or `adding` names."""
        lineup, table = (
            seats(battle, arguments, rows, columns, metric),
            text("without", without) or text("adding", adding),
        )
        way = how(exact, simulate, seed, max_steps, threads, who(players, goal))
        if (without and adding) or ((stats or steps) if table else lists):
            raise InputError("give one of `without` and `adding`, with any `lists`; or else any `stats` and `steps`")
        if table is None:
            return Weights(*read(self._core.weights(lineup, texts(stats), pairs(steps), way)))
        return Weights(*read(self._core.worths(lineup, (table, bool(adding), texts(lists)), way, usable(executor))))

    def tune(
        self,
        *arguments: object,
        vary: Vary,
        target: Pairs = (),
        battle: str | None = None,
        claims: str | Iterable[str] = (),
        tries: int | None = None,
        write: bool = False,
        players: Players = None,
        goal: str | None = None,
        exact: bool = False,
        simulate: int | None = None,
        seed: int = 1,
        max_steps: int = MAX_STEPS,
        threads: int | None = None,
        executor: Executor | None = None,
    ) -> Tuned:
        """The smallest change that makes the claims hold, or meets a `target` such as `"win=70%"` in this battle.

        `write` puts it into the pack's files.
        """
        if write and self._path is None:
            raise InputError("this pack was not loaded from files of its own, so there is nowhere to write")
        lineup = seats(battle, arguments, None, None, None)
        aims = Aims(texts(claims), pairs(target), most_tries(tries), self._path if write else None)
        way = how(exact, simulate, seed, max_steps, threads, who(players, goal))
        (data, heading), _ = read(self._core.tune(lineup, (varied(vary), aims), way, usable(executor)))
        return Tuned(data, heading, self.with_settings({change["name"]: change["to"] for change in data["changes"]}))

    def diff(
        self,
        new: "Pack",
        *arguments: object,
        battle: str | None = None,
        rows: Entrants = None,
        columns: Entrants = None,
        metric: str | None = None,
        players: Players = None,
        goal: str | None = None,
        exact: bool = False,
        simulate: int | None = None,
        seed: int = 1,
        max_steps: int = MAX_STEPS,
        threads: int | None = None,
    ) -> Diff:
        """What has changed from this pack to the `new` one: the numbers, the matchups and the claims."""
        if not isinstance(new, Pack):
            raise InputError("`diff` takes the new pack first, as in `old.diff(old.with_settings(...))`")
        way = how(exact, simulate, seed, max_steps, threads, who(players, goal))
        data, _ = read(self._core.diff(new._core, seats(battle, arguments, rows, columns, metric), way))
        return Diff(data)

    def report(
        self,
        *arguments: object,
        title: str | None = None,
        battle: str | None = None,
        rows: Entrants = None,
        columns: Entrants = None,
        metric: str | None = None,
        players: Players = None,
        goal: str | None = None,
        exact: bool = False,
        simulate: int | None = None,
        seed: int = 1,
        max_steps: int = MAX_STEPS,
        threads: int | None = None,
    ) -> Report:
        """Its claims, matchups, rankings and weights, as one web page."""
        name = text("title", title) or (self._path.stem if self._path else "pack")
        way = how(exact, simulate, seed, max_steps, threads, who(players, goal))
        data, _ = read(self._core.report(seats(battle, arguments, rows, columns, metric), name, way))
        return Report(*data)

    def __getstate__(self) -> dict[str, Any]:
        return {"version": 2, "pack": self._core.stored(), "settings": self._core.settings()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        match state["version"]:
            case 1:
                self._core = _native.Pack.from_version_1(list(state["files"].items()), state["settings"])
            case 2:
                self._core = _native.Pack.from_stored(state["pack"], state["settings"])
            case _:
                raise InputError("this pack was pickled by a newer Tiltyard")
        self._path = None

    def __repr__(self) -> str:
        return f"<Pack: {', '.join([*self._core.file_names(), *self._core.settings()])}>"
