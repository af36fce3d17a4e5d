"""One of a pack's functions."""

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from ._arguments import MAX_STEPS, Choices, Dice, Players, how, texts, throw, who
from ._battle import Battle, starting
from ._cluster import Executor, usable
from ._results import Distribution, Odds, Played, read

if TYPE_CHECKING:
    from ._pack import Pack


class Function:
    """One of a pack's functions or battles, found once and cheap to call.

    Its arguments are values. A `str` is text, an enum's value, dice or a row's name, and is never run as Tilt.
    """

    def __init__(self, pack: "Pack", name: str) -> None:
        self._pack, self._name, self._core = pack, name, pack._core.function(name)

    def __call__(self, *arguments: object) -> Any:  # noqa: ANN401
        """The value of a function that draws nothing."""
        return self._core.call(arguments)

    def play(
        self,
        *arguments: object,
        seed: int | None = None,
        number: int = 0,
        dice: Dice | None = None,
        players: Players = None,
        goal: str | None = None,
        choices: Choices = (),
        max_steps: int = MAX_STEPS,
    ) -> Played:
        """Plays it once, as `Pack.play` does."""
        return Played(
            *json.loads(self._core.play(arguments, throw(seed, number, dice, max_steps, who(players, goal), choices)))
        )

    def start(
        self,
        *arguments: object,
        seed: int | None = None,
        number: int = 0,
        dice: Dice | None = None,
        choices: Choices = (),
        max_steps: int = MAX_STEPS,
    ) -> Battle:
        """Starts a battle, as `Pack.start` does."""
        way = starting(seed, number, dice, max_steps, choices)
        return Battle(self._pack, self._core.start(arguments, way), way.dice)

    def odds(
        self,
        *arguments: object,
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
        """The odds of a battle, as `Pack.odds` gives them. For any other function, see `distribution`."""
        way = how(exact, simulate, seed, max_steps, threads, who(players, goal))
        called = (self._core, arguments)
        return Odds(*read(self._pack._core.function_odds(called, texts(detail), way, usable(executor))))

    def distribution(
        self,
        *arguments: object,
        players: Players = None,
        goal: str | None = None,
        exact: bool = False,
        simulate: int | None = None,
        seed: int = 1,
        max_steps: int = MAX_STEPS,
        threads: int | None = None,
        executor: Executor | None = None,
    ) -> Distribution:
        """All that it can return, each with its probability."""
        way = how(exact, simulate, seed, max_steps, threads, who(players, goal))
        return Distribution(*read(self._pack._core.eval(self.written(*arguments), way, usable(executor))))

    def written(self, *arguments: object) -> str:
        """The call as a Tilt expression, for `Pack.eval` or a metric."""
        return self._core.written(arguments)

    def __reduce__(self) -> tuple[type["Function"], tuple["Pack", str]]:
        return Function, (self._pack, self._name)

    def __repr__(self) -> str:
        return f"<Function: {self._name}>"
