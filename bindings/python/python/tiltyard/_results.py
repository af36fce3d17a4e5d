"""The results. Inside, each is the plain lists and dicts of the command's JSON."""

import json
import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, Literal, NotRequired, TypeAlias, TypedDict

from ._errors import InputError

if TYPE_CHECKING:
    import pandas

    from ._pack import Pack

Row: TypeAlias = dict[str, Any]


def read(analysed: tuple[str, object, list[str]]) -> tuple[Any, object]:
    written, chart, remarks = analysed
    data = json.loads(written)
    if isinstance(data, dict) and data.get("stopped_early"):
        remarks.append(f"The simulation stopped after {data['battles']:,} battles, because {data['stopped_early']}.")
    for remark in remarks:
        warnings.warn(remark, stacklevel=3)
    return data, chart


class Event(TypedDict):
    """One line of a battle's log."""

    kind: str
    text: str
    values: dict[str, Any]
    round: NotRequired[int]


class Result(ABC):
    """Going through a result gives its rows, so `pandas.DataFrame(result)` is its table."""

    def __init__(self, data: dict[str, Any]) -> None:
        self._data = data

    @abstractmethod
    def __iter__(self) -> Iterator[Row]: ...

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self._data == other._data

    def to_dict(self) -> dict[str, Any]:
        """As the command prints it with `--json`."""
        return self._data

    @property
    def players(self) -> list[str] | None:
        """Those who really played the first side and the second."""
        return self._data.get("players")

    @property
    def stand_in(self) -> str | None:
        """If `search` played in place of `best` or `sloppy`, a sentence that says so."""
        return self._data.get("stand_in")

    def _players_shown(self) -> str:
        names = " against ".join(dict.fromkeys(self.players or ["best"]))
        return "" if names == "best" else f"; played by {names}{', as a stand-in' if self.stand_in else ''}"

    def to_pandas(self) -> "pandas.DataFrame":
        import pandas

        return pandas.DataFrame(list(self))


class Measured(Result):
    """A result that says how sure it is, and shows as a chart in a notebook."""

    def __init__(self, data: dict[str, Any], chart: object) -> None:
        super().__init__(data)
        self._chart = chart
        self.method: Literal["exact", "simulated"] = data["method"]
        self.error: float = data["error"]
        """A bound if it is exact, and the widest half-width of the 95% intervals if it is simulated."""

    def to_svg(self) -> str:
        """Its chart."""
        return str(self._chart)

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def _shown(self, summary: str) -> str:
        return f"<{type(self).__name__}: {summary}; {self.method}, ± {self.error:.1g}{self._players_shown()}>"


class Odds(Measured):
    """The odds of a battle. Its rows are the outcomes."""

    def __init__(self, data: dict[str, Any], chart: object) -> None:
        super().__init__(data, chart)
        outcomes = data["outcomes"]
        self.win: float = outcomes["win"]
        self.loss: float = outcomes["loss"]
        self.draw: float = outcomes["draw"]
        self.stalemate: float = outcomes["stalemate"]
        self.unfinished: float = outcomes["unfinished"]
        self.tracks: dict[str, Row] = data["tracks"]
        self.edge: float | None = data["edge"]
        """Wins less losses, or the mean of the goal."""

    def __iter__(self) -> Iterator[Row]:
        for outcome, probability in self._data["outcomes"].items():
            low, high = self._data["intervals"][outcome]
            yield {"outcome": outcome, "probability": probability, "low": low, "high": high}

    def __repr__(self) -> str:
        return self._shown(", ".join(f"{name} {share:.9g}" for name, share in self._data["outcomes"].items() if share))


class Distribution(Measured):
    """What an expression can give. Its rows are its `values`."""

    def __init__(self, data: dict[str, Any], chart: object) -> None:
        super().__init__(data, chart)
        self.mean: float | None = data["mean"]
        self.mean_error: float | None = data["mean_error"]
        self.values: list[Row] = data["values"]
        self.stalemate: float = data["stalemate"]
        self.unfinished: float = data["unfinished"]

    def __iter__(self) -> Iterator[Row]:
        return iter(self.values)

    def __repr__(self) -> str:
        if len(self.values) == 1 and not self.stalemate and not self.unfinished:
            return self._shown(repr(self.values[0]["value"]))
        error = float("inf") if self.mean_error is None else self.mean_error
        mean = "" if self.mean is None else f", mean {self.mean:.6g} ± {error:.2g}"
        return f"<Distribution: {len(self.values)} values{mean}; {self.method}{self._players_shown()}>"


class Played(Result):
    """What happened in one battle. Its rows are its events, with a column for each of their values."""

    def __init__(self, data: dict[str, Any], value: object, changed: dict[str, Any]) -> None:
        super().__init__(data)
        self.seed: int | None = None if data["seed"] is None else int(data["seed"])
        self.number: int | None = data["number"]
        self.outcome: Literal["win", "loss", "draw", "unfinished"] | None = data.get("outcome")
        self.events: list[Event] = data["events"]
        self.tracks: dict[str, Any] = data["tracks"]
        self.choices: list[str] = data.get("choices", [])
        self.value: Any = value
        """What it gave."""
        self.changed = changed
        """Each `var` argument of a `Function`, by name, as it was left."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Played) and vars(self) == vars(other)

    def __iter__(self) -> Iterator[Row]:
        for event in self.events:
            own = {"round": event.get("round"), "kind": event["kind"], "text": event["text"]}
            yield own | {f"values.{name}" if name in own else name: value for name, value in event["values"].items()}

    def __repr__(self) -> str:
        left_out = self._data["events_left_out"]
        ending = [f"({left_out} more events)"] * bool(left_out) + [self.outcome or repr(self.value)]
        return "\n".join([event["text"] for event in self.events] + ending)


class Advice(Result):
    """What each option is worth to the side that chooses. Its rows are its `options`."""

    def __init__(self, data: dict[str, Any]) -> None:
        super().__init__(data)
        self.side: Literal["first", "second"] = data["side"]
        self.name: str = data["name"]
        self.is_exact: bool = data["is_exact"]
        self.options: list[Row] = data["options"]

    def __iter__(self) -> Iterator[Row]:
        return iter(self.options)

    def __repr__(self) -> str:
        tried = (it for it in self.options if it["worth"] is not None)
        worths = ", ".join(f"{it['option']} {it['worth']:+.3g} ± {it['error'] or float('inf'):.1g}" for it in tried)
        return f"<Advice: {worths}{self._players_shown()}>"


class Checked(Result):
    """The verdicts on a pack's claims, which are its rows. It is true if all hold."""

    def __init__(self, data: dict[str, Any], text: str) -> None:
        super().__init__(data)
        self._text = text
        self.claims: list[Row] = data["claims"]
        self.findings: list[Row] = data["findings"]

    def __bool__(self) -> bool:
        return all(claim["verdict"] == "holds" for claim in self.claims)

    def __iter__(self) -> Iterator[Row]:
        columns = ("text", "verdict", "method", "expects", "failed", "undecided", "place")
        return ({column: claim[column] for column in columns} for claim in self.claims)

    def __repr__(self) -> str:
        return self._text or "no claims"


class Survey(Measured):
    """What best play says about a battle's choices. Its rows are the options."""

    def __init__(self, data: dict[str, Any], chart: object) -> None:
        super().__init__(data, chart)
        self.skill: list[Row] = data["skill"]
        self.options: list[Row] = data["options"]
        self.findings: list[Row] = data["findings"]
        self.mistakes: list[Row] = data["mistakes"]
        """Each has a `start`, with the keywords for `Pack.start` that come to it."""
        self.pictures: list[Row] = data["pictures"]
        self.left_out: list[str] = data["left_out"]

    def __iter__(self) -> Iterator[Row]:
        for row in self.options:
            counts = {name: row[name]["mean"] for name in ("offered", "taken")}
            errors = {f"{name}_error": row[name]["error"] for name in counts}
            yield row | counts | errors | {"ban_cost": row["ban_cost"] and row["ban_cost"]["value"]}

    def __repr__(self) -> str:
        return self._shown(f"{self._data['battle']}, {len(self.options)} options, {len(self.findings)} findings")


def _ends(intervals: Row) -> Row:
    """The columns `loss_low`, `loss_high` and so on, for a matchup's or a point's intervals."""
    return {
        f"{name}_{end}": value
        for name, both in intervals.items()
        for end, value in zip(("low", "high"), both or (None, None), strict=True)
    }


class Matrix(Measured):
    """Every row against every column. Going through it gives each matchup."""

    # A result that was pickled by 0.1.0 has none of its own.
    side: str = "the first side"

    def __init__(self, data: dict[str, Any], chart: object) -> None:
        super().__init__(data, chart)
        self.names: list[str] = data["names"]
        self.columns: list[str] = data["columns"]
        self.win: list[list[float]] = data["win"]
        self.loss: list[list[float]] = data["loss"]
        self.draw: list[list[float]] = data["draw"]
        self.side = data["side"]
        """Whose win it shows: "the row", "the column", one of the arguments, or "the first side"."""
        self.rivals: bool = data["rivals"]
        """Whether the rows fight the columns. If not, the ranking is empty and there is no equilibrium."""
        self.ranking: list[Row] = data["ranking"]
        self.equilibrium: Row | None = data["equilibrium"]
        self.left_out: list[Row] = data["left_out"]

    def _grids(self) -> list[str]:
        grids = ("win", "loss", "draw", "stalemate", "length", "metric", "low", "high", "battles")
        return [grid for grid in grids if grid in self._data]

    def __iter__(self) -> Iterator[Row]:
        grids = self._grids()
        for down, row in enumerate(self.names):
            for across, column in enumerate(self.columns):
                figures = {grid: self._data[grid][down][across] for grid in grids}
                ends = _ends(self._data["intervals"][down][across]) if "intervals" in self._data else {}
                yield {"row": row, "column": column} | figures | ends

    def to_pandas(self, of: str | None = None) -> "pandas.DataFrame":
        """The grid of the metric if there is one and otherwise of `win`, or of another figure, such as `length`."""
        import pandas

        of = of or ("metric" if "metric" in self._data else "win")
        if of not in self._grids():
            raise InputError(f"this matrix has no `{of}`; it has {', '.join(self._grids())}")
        return pandas.DataFrame(self._data[of], index=self.names, columns=self.columns)

    def __repr__(self) -> str:
        return self._shown(f"{len(self.names)} by {len(self.columns)}, for {self.side}")


class Sweep(Measured):
    """What some numbers do. Its rows are its points, with a column for each thing that is varied.

    If the numbers reach more than one battle or seat, this is the first, and `others` has the rest.
    """

    # A result that was pickled by 0.1.0 has none of its own.
    battle: str | None = None
    others: Sequence["Sweep"] = ()
    left_out: Sequence[Row] = ()

    def __init__(self, data: dict[str, Any], chart: object) -> None:
        super().__init__(data, chart)
        self.names: list[str] = data["names"]
        self.points: list[Row] = data["points"]
        self.break_even: list[Row] = data["break_even"]
        self.breakpoints: list[Row] = data["breakpoints"]
        self.battle = data["battle"]
        self.others = [Sweep(other, chart) for other in data.get("others", [])]
        self.played: list[Row] = data["played"]
        self.left_out = data["left_out"]

    def __iter__(self) -> Iterator[Row]:
        columns = ("low", "high", "method", "loss", "draw", "stalemate", "length")
        for point in self.points:
            figures = {self._data["metric"]: point["value"]} | {name: point[name] for name in columns if name in point}
            figures["change"] = point["change"]["value"]
            if point["change"]["method"] == "simulated":
                change = [point["change"]["low"], point["change"]["high"]]
                figures |= _ends(point.get("intervals", {}) | {"change": change})
            names = (f"at.{name}" if name in figures else name for name in self.names)
            yield dict(zip(names, point["at"], strict=True)) | figures

    def __repr__(self) -> str:
        measured = self._data["metric"] + (f" in {self.battle}" if self.battle else "")
        own = self._shown(f"{measured} at {len(self.points)} points of {' and '.join(self.names)}")
        return "\n".join([own, *map(repr, self.others), *(it["text"] for it in self.left_out)])


def _flat(name: str, figure: Row | None) -> Row:
    """A figure as the columns `name`, `name_low` and `name_high`."""
    return {name: figure and figure["value"]} | _ends({name: figure and [figure["low"], figure["high"]]})


class Best(Measured):
    """The best settings or line-ups. Its rows are its `top`, with a column for each thing that is varied."""

    def __init__(self, data: dict[str, Any], chart: object, notes: list[str]) -> None:
        super().__init__(data, chart)
        self._notes = notes
        self.names: list[str] = data["names"]
        self.top: list[Row] = data["top"]
        self.base: Row | None = data["base"]
        self.searched: bool = data["searched"]
        """Whether the candidates were too many to try, so that a better one may have been missed."""
        self.left_out: list[Row] = data["left_out"]

    def __iter__(self) -> Iterator[Row]:
        for it in self.top:
            figures = {self._data["metric"]: it["value"]} | {name: it[name] for name in ("low", "high", "method")}
            figures |= _flat("change", it["change"]) | {"rank": it["rank"], "tied": it["tied"]}
            names = (f"at.{name}" if name in figures else name for name in self.names)
            yield dict(zip(names, it["at"], strict=True)) | figures

    def __repr__(self) -> str:
        first = ", ".join(f"{name}={value}" for name, value in zip(self.names, self.top[0]["at"], strict=True))
        return "\n".join([self._shown(first), *self._notes, *(it["text"] for it in self.left_out)])


class Weights(Measured):
    """What each stat or each row of a table is worth. Its rows are its `weights`.

    If stats reach more than one battle or seat, this is the first, and `others` has the rest.
    """

    def __init__(self, data: dict[str, Any], chart: object) -> None:
        super().__init__(data, chart)
        self.base: Row = data["base"]
        self.weights: list[Row] = data["weights"]
        self.others = [Weights(other, chart) for other in data.get("others", [])]
        self.left_out: list[Row] = data["left_out"]

    def __iter__(self) -> Iterator[Row]:
        for weight in self.weights:
            figures = [
                _flat(name, weight[name]) for name in ("down", "up", "tenth", "worth", "after") if name in weight
            ]
            yield weight | {column: value for figure in figures for column, value in figure.items()}

    def __repr__(self) -> str:
        own = self._shown(f"{len(self.weights)} {self._data.get('table', 'stats')}, by {self._data['metric']}")
        marked = (f"{it['mark']}: {it['name']}" for it in self.weights if it.get("mark"))
        return "\n".join([own, *marked, *map(repr, self.others), *(it["text"] for it in self.left_out)])


class Tuned(Result):
    """The tuner's answer, or else its nearest miss. Its rows are its `changes`. It is true if it is `solved`."""

    # A result that was pickled by 0.1.0 has none of its own.
    targets: Sequence[Row] = ()

    def __init__(self, data: dict[str, Any], heading: str, pack: "Pack") -> None:
        super().__init__(data)
        self._heading = heading
        self.solved: bool = data["solved"]
        self.changes: list[Row] = data["changes"]
        self.claims: list[Row] = data["claims"]
        self.targets = data["targets"]
        """What each target's metric comes to."""
        self.noise: list[str] = data["noise"]
        """The numbers whose change is not offered, because its effect could not be told from chance."""
        self.pack = pack
        """The pack with the changes made."""

    def __bool__(self) -> bool:
        return self.solved

    def __iter__(self) -> Iterator[Row]:
        return iter(self.changes)

    def __repr__(self) -> str:
        return "\n".join([self._heading] + [f"  {it['name']}: {it['from']} -> {it['to']}" for it in self.changes])
