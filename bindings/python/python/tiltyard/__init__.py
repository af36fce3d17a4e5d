"""A combat rules engine and balance lab.

>>> from tiltyard import Pack
>>> round(Pack.load("duel").odds("Warrior", "Wizard").loss, 6)
0.999392
"""

from ._battle import Battle, Waiting
from ._errors import Error, InputError, PackError, RulesError
from ._native import VERSION as __version__
from ._pack import Function, Pack
from ._results import Advice, Best, Checked, Distribution, Event, Matrix, Odds, Played, Survey, Sweep, Tuned, Weights

__all__ = [
    "Advice",
    "Battle",
    "Best",
    "Checked",
    "Distribution",
    "Error",
    "Event",
    "Function",
    "InputError",
    "Matrix",
    "Odds",
    "Pack",
    "PackError",
    "Played",
    "RulesError",
    "Survey",
    "Sweep",
    "Tuned",
    "Waiting",
    "Weights",
    "__version__",
]

# Pickles and tracebacks then name the package, and not a private module that may move.
for _name in __all__[:-1]:
    globals()[_name].__module__ = __name__
