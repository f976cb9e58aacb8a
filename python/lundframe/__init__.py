"""The Lund jet plane for ROOT's RDataFrame, and for Awkward and NumPy arrays.

Names are loaded when first used, so that reading an output needs no ROOT and `--help` does not wait for it.
"""

from importlib import import_module
from typing import Any

__version__ = "0.4.0"

_MODULES = {
    "Axis": "chain.axes",
    "ConfigurationError": "errors",
    "Define": "chain.expressions",
    "Filter": "chain.expressions",
    "Histogram": "chain.axes",
    "Histograms": "chain.histograms",
    "InputError": "errors",
    "Jets": "chain.readers",
    "Job": "job",
    "LuminosityMask": "chain.luminosity",
    "LundframeError": "errors",
    "OutputError": "errors",
    "Responses": "chain.responses",
    "Sample": "run.samples",
    "TruthJets": "chain.readers",
    "compute": "arrays.computing",
    "decluster": "arrays.computing",
    "feature_tables": "arrays.learning",
    "lund_tree": "arrays.learning",
    "jet_uncertainty": "chain.uncertainties",
    "load_algorithm": "chain.algorithm",
    "read": "files.reading",
    "read_metadata": "files.reading",
    "scale_factor_uncertainty": "chain.uncertainties",
}


def __getattr__(name: str) -> Any:
    from lundframe.chain.headers import builtin_headers

    if name == "__all__":
        return list(filter(_is_available, [*_MODULES, *builtin_headers()]))
    if name in _MODULES:
        return getattr(import_module(f"lundframe.{_MODULES[name]}"), name)
    if name in builtin_headers():
        return import_module("lundframe.chain.algorithm").builtin(name)
    raise AttributeError(f"module 'lundframe' has no attribute {name!r}")


def _is_available(name: str) -> bool:
    """`import *` leaves out what needs a library that is missing, such as correctionlib, or uproot on a batch node."""
    from lundframe.errors import LundframeError

    try:
        __getattr__(name)
    except (LundframeError, ImportError):
        return False
    return True


def __dir__() -> list[str]:
    from lundframe.chain.headers import builtin_headers

    return sorted({*globals(), *_MODULES, *builtin_headers()})
