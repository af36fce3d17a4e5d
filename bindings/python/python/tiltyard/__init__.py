"""A combat rules engine and balance lab.

>>> from tiltyard import Pack
>>> round(Pack.load("duel").odds("Warrior", "Wizard").loss, 6)
0.999392
"""

from ._battle import Battle, Waiting
from ._errors import Error, InputError, PackError, RulesError
from ._function import Function
from ._native import VERSION as __version__
from ._native import allow_machine_code
from ._pack import Pack
from ._reports import Diff, Report
from ._results import Advice, Best, Checked, Distribution, Event, Matrix, Odds, Played, Survey, Sweep, Tuned, Weights

__all__ = [
    "Advice",
    "Battle",
    "Best",
    "Checked",
    "Diff",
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
    "Report",
    "RulesError",
    "Survey",
    "Sweep",
    "Tuned",
    "Waiting",
    "Weights",
    "__version__",
    "allow_machine_code",
]

# Pickles and tracebacks then name the package, and not a private module that may move.
for _name in __all__[:-2]:
    globals()[_name].__module__ = __name__
