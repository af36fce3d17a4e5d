"""The exceptions."""

import json
from typing import Any, Self


class Error(Exception):
    """Something is wrong with a pack or with what was asked of it. As text, it shows the marked source."""

    title: str = ""
    """The message in one line."""
    file: str | None = None
    line: int | None = None
    column: int | None = None
    reproduction: dict[str, Any] | None = None
    """For an error that the rules met: the keywords with which `play` meets it again."""
    battle: str | None = None
    arguments: list[str] | None = None
    settings: dict[str, str] | None = None
    """With `battle` and `arguments`: which of the battles of a matrix, a sweep or a claim met it."""
    events: list[dict[str, Any]]
    """For an error in a battle that was played: its log up to the error."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.title, self.events = text, []

    @classmethod
    def _of(cls, text: str, details: str) -> Self:
        error = cls(text.removeprefix("error: "))
        vars(error).update(json.loads(details))
        return error


class PackError(Error):
    """The pack's files cannot be read, or have a mistake in them."""


class InputError(Error, ValueError):
    """What was asked for is wrong or past a limit: a name, an argument, a setting or the dice."""


class RulesError(Error):
    """The rules met an error while they ran, such as a division by zero."""
