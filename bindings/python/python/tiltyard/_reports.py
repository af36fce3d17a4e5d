"""The results that are about a whole pack."""

import html
from collections.abc import Iterator
from typing import Any, Literal

from ._results import Result, Row, _flat


class Diff(Result):
    """What a patch does. Its rows are the `matchups` that moved."""

    def __init__(self, data: dict[str, Any]) -> None:
        super().__init__(data)
        self.method: Literal["exact", "simulated"] = data["method"]
        self.error: float = data["error"]
        self.numbers: list[Row] = data["numbers"]
        self.rules: list[Row] = data["rules"]
        self.matchups: list[Row] = data["matchups"]
        self.claims: list[Row] = data["claims"]
        self.unclear: int = data["unclear"]
        """How many more seem to have moved, but by no more than chance would explain."""
        self.left_out: list[Row] = data["left_out"]

    def __iter__(self) -> Iterator[Row]:
        for it in self.matchups:
            names = {name: it[name] for name in ("battle", "row", "column")}
            yield names | _flat("from", it["from"]) | _flat("to", it["to"]) | _flat("change", it["change"])

    def __repr__(self) -> str:
        unclear = f", and {self.unclear} may have" if self.unclear else ""
        moved = f"{len(self.matchups)} of {self._data['compared']} matchups moved{unclear}"
        changes = (f"  {it['name']}: {it['from']} -> {it['to']}" for it in self.numbers + self.claims)
        rules = (f"  {it['name']} has changed" for it in self.rules)
        own = f"<Diff: {moved}; {self.method}{self._players_shown()}>"
        return "\n".join([own, *changes, *rules, *(it["text"] for it in self.left_out)])


class Report(Result):
    """A pack's whole balance. Its rows are its `claims`, and a notebook shows its page."""

    def __init__(self, data: dict[str, Any], page: str) -> None:
        super().__init__(data)
        self._page = page
        self.claims: list[Row] = data["claims"]
        self.findings: list[Row] = data["findings"]
        self.left_out: list[Row] = data["left_out"]

    def to_html(self) -> str:
        """The page, which needs no other file. Save it as UTF-8."""
        return self._page

    def _repr_html_(self) -> str:
        # The page's own styles must not reach the notebook.
        return f'<iframe sandbox srcdoc="{html.escape(self._page)}" width="100%" height="800"></iframe>'

    def __iter__(self) -> Iterator[Row]:
        return ({column: claim[column] for column in ("text", "verdict", "method")} for claim in self.claims)

    def __repr__(self) -> str:
        holding = sum(claim["verdict"] == "holds" for claim in self.claims)
        return f"<Report: {holding} of {len(self.claims)} claims hold, {len(self.findings)} findings>"
