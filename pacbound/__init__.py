"""How much data is enough, and how wrong can a learned rule be?

Each command is a function of the same name. They load on first use, so that `bound` never waits for numpy.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pacbound.errors import PacboundError

if TYPE_CHECKING:
    from pacbound.bounds.calculator import bound
    from pacbound.experiments.no_free_lunch import nfl
    from pacbound.experiments.sampling import sample
    from pacbound.experiments.simulation import simulate
    from pacbound.learners.certification import certify
    from pacbound.learners.learning import learn
    from pacbound.learners.prediction import predict
    from pacbound.shattering.dimension import vcdim

__version__ = "1.0.0"
__all__ = ["PacboundError", "bound", "certify", "learn", "nfl", "predict", "sample", "simulate", "vcdim"]

_HOMES = {
    "bound": "bounds.calculator",
    "certify": "learners.certification",
    "learn": "learners.learning",
    "nfl": "experiments.no_free_lunch",
    "predict": "learners.prediction",
    "sample": "experiments.sampling",
    "simulate": "experiments.simulation",
    "vcdim": "shattering.dimension",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'pacbound' has no attribute {name!r}")
    function = globals()[name] = getattr(import_module(f"pacbound.{_HOMES[name]}"), name)
    return function


def __dir__() -> list[str]:
    return __all__
