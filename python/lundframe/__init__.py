"""The Lund jet plane for ROOT's RDataFrame.

Names are loaded when first used, so that reading an output needs no ROOT and `--help` does not wait for it.
"""

from importlib import import_module
from typing import Any

from lundframe.errors import ConfigurationError, InputError, LundframeError, OutputError

__version__ = "0.1.0"
__all__ = ["ConfigurationError", "InputError", "LundframeError", "OutputError"]

_MODULES = {
    "Define": "expressions",
    "Filter": "expressions",
    "Jets": "jets",
    "Job": "job",
    "TruthJets": "jets",
    "load_algorithm": "algorithm",
    "read": "reading",
    "read_metadata": "reading",
}


def __getattr__(name: str) -> Any:
    from lundframe.headers import builtin_headers

    if name in _MODULES:
        return getattr(import_module(f"lundframe.{_MODULES[name]}"), name)
    if name in builtin_headers():
        return import_module("lundframe.algorithm").builtin(name)
    raise AttributeError(f"module 'lundframe' has no attribute {name!r}")


def __dir__() -> list[str]:
    from lundframe.headers import builtin_headers

    return sorted({*globals(), *_MODULES, *builtin_headers()})
