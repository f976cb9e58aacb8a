"""The Lund jet plane for ROOT's RDataFrame.

Names are loaded when first used, so that reading an output needs no ROOT and `--help` does not wait for it.
"""

from importlib import import_module
from typing import Any

from lundframe.errors import ConfigurationError as ConfigurationError
from lundframe.errors import InputError as InputError
from lundframe.errors import LundframeError as LundframeError
from lundframe.errors import OutputError as OutputError

__version__ = "0.1.0"

_MODULES = {
    "Define": "chain.expressions",
    "Filter": "chain.expressions",
    "Jets": "chain.readers",
    "Job": "job",
    "TruthJets": "chain.readers",
    "load_algorithm": "chain.algorithm",
    "read": "files.reading",
    "read_metadata": "files.reading",
}


def __getattr__(name: str) -> Any:
    from lundframe.chain.headers import builtin_headers

    if name == "__all__":
        errors = ["ConfigurationError", "InputError", "LundframeError", "OutputError"]
        return [*errors, *filter(_is_available, [*_MODULES, *builtin_headers()])]
    if name in _MODULES:
        return getattr(import_module(f"lundframe.{_MODULES[name]}"), name)
    if name in builtin_headers():
        return import_module("lundframe.chain.algorithm").builtin(name)
    raise AttributeError(f"module 'lundframe' has no attribute {name!r}")


def _is_available(name: str) -> bool:
    """`import *` leaves out what needs a library that is missing, such as ONNX Runtime, or uproot on a batch node."""
    try:
        __getattr__(name)
    except (LundframeError, ImportError):
        return False
    return True


def __dir__() -> list[str]:
    from lundframe.chain.headers import builtin_headers

    return sorted({*globals(), *_MODULES, *builtin_headers()})
