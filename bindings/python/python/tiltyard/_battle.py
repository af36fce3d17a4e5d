"""A battle that waits for its players."""

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from . import _native
from ._arguments import MAX_STEPS, Choices, Dice, How, Players, Roll, Script, Throw, Who, how, texts, throw, who
from ._errors import InputError
from ._results import Advice, Event, Odds, read

if TYPE_CHECKING:
    from ._pack import Pack


class Waiting(NamedTuple):
    """The choice that a battle waits for."""

    side: Literal["first", "second"]
    name: str
    options: list[Any]
    other_options: list[Any]
    """If the other side chooses at the same time, its options."""


def starting(seed: int | None, number: int, dice: Dice | None, max_steps: int, choices: Choices) -> Throw:
    way = throw(seed, number, dice, max_steps, Who("best", None), choices)
    if callable(way.dice) and way.choices:
        raise InputError("with a function for `dice`, make each choice with `choose`, and leave out `choices`")
    return way


def _asking(players: Players, goal: str | None, simulate: int | None, seed: int, threads: int | None) -> How:
    return how(False, simulate, seed, MAX_STEPS, threads, who(players, goal))


class Battle:
    """A battle that stops at each choice. `Pack.start` makes one. It can be copied, and it pickles."""

    def __init__(self, pack: "Pack", core: _native.Battle, dice: Roll | Script | None) -> None:
        self._pack, self._core, self._roll = pack, core, dice if callable(dice) else None

    @property
    def waiting(self) -> Waiting | None:
        """Who must choose, the choice's name and its options. It is `None` once there is an `outcome`."""
        fields = self._core.waiting()
        return None if fields is None else Waiting(*fields)

    @property
    def outcome(self) -> Literal["win", "loss", "draw", "unfinished"] | None:
        """For the first side."""
        return self._core.outcome()

    @property
    def state(self) -> dict[str, Any]:
        """The `var` arguments and the battle's own variables, by name."""
        return self._core.state()

    @property
    def events(self) -> list[Event]:
        """All of them so far."""
        return list(json.loads(self._core.played())["events"])

    @property
    def choices(self) -> list[str]:
        """Each option that has been taken, as `Pack.play` takes them."""
        return list(json.loads(self._core.played()).get("choices", []))

    @property
    def tracks(self) -> dict[str, Any]:
        """Their last values, once it has finished."""
        return dict(json.loads(self._core.played())["tracks"])

    def choose(self, option: object) -> list[Event]:
        """Takes one of the options, and gives the events up to the next choice. After an error, nothing has changed."""
        return self._core.choose(option)

    def suggest(self, players: Players = None, *, goal: str | None = None) -> Any:  # noqa: ANN401
        """The option that a computer player, such as `"search:1000"`, would take. It does not take it."""
        return self._core.suggest(_asking(players, goal, None, 1, None))

    def advice(
        self,
        players: Players = None,
        *,
        goal: str | None = None,
        simulate: int | None = None,
        seed: int = 1,
        threads: int | None = None,
    ) -> Advice:
        """What each option is worth to the side that chooses, if these players go on."""
        return Advice(json.loads(self._core.advice(_asking(players, goal, simulate, seed, threads))))

    def odds(
        self,
        players: Players = None,
        *,
        goal: str | None = None,
        detail: str | Iterable[str] = (),
        simulate: int | None = None,
        seed: int = 1,
        threads: int | None = None,
    ) -> Odds:
        """The odds from here, if these players go on."""
        return Odds(*read(self._core.odds(texts(detail), _asking(players, goal, simulate, seed, threads))))

    def copy(self) -> "Battle":
        """Another battle that stands at the same place. It shares a function for its dice."""
        return Battle(self._pack, self._core.copy(), self._roll)

    def undo(self) -> None:
        """Takes the last pick back."""
        if not self._core.undo():
            raise InputError("there is nothing to take back")

    def save(self) -> str:
        """A short text, which `Pack.resume` loads in this release and in every later one."""
        return self._core.save()

    def __copy__(self) -> "Battle":
        return self.copy()

    def __deepcopy__(self, _: object) -> "Battle":
        return self.copy()

    def __getstate__(self) -> dict[str, Any]:
        return {"pack": self._pack, "saved": self.save(), "dice": self._roll}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(vars(state["pack"].resume(state["saved"], dice=state["dice"])))

    def __repr__(self) -> str:
        if (waiting := self.waiting) is None:
            return f"<Battle: {self.outcome}>"
        return f"<Battle: the {waiting.side} side chooses {waiting.name!r} from {waiting.options}>"
