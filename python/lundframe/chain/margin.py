"""Decides whether a reader gives the jets that a sample has stored below its cut in pt.

An upward variation has to move those jets across the cut. They are read only if the chain cuts them off itself, so that
its nominal results stay those of the jets above the cut.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from lundframe.chain.component import Component
from lundframe.errors import ConfigurationError


def is_needed(reader: Component, chain: Sequence[Component], pt_min: float) -> bool:
    """Whether the reader's jets are varied, and then cut or binned from `pt_min` or more."""
    if not any(component.description.is_variation and component.input_names[0] == reader.name for component in chain):
        return False
    cuts = {reader.name: 0.0}
    for component in chain:
        if earlier := [cuts[name] for name in component.input_names if name in cuts]:
            cuts[component.name] = max(min(earlier), _own_cut(component))
    cutting = [component for component in chain if cuts.get(component.name, 0) >= pt_min]
    binning = [component for component in chain if any(isinstance(limit, list) for limit in _limits(component))]
    counting = [component for component in binning if cuts.get(component.name, pt_min) < pt_min]
    if cutting and counting:
        raise ConfigurationError(
            f"{counting[0]} would count the jets below {pt_min:g} GeV that are read for the variations of "
            f"{cutting[0]}; start its pt_edges at {pt_min:g} or more"
        )
    return bool(cutting)


def _limits(component: Component) -> list[Any]:
    """The component's cuts on the jets' pt, and its edges in that pt."""
    return [component.property_value(key) for key, each in component.properties.items() if each.limits_jet_pt]


def _own_cut(component: Component) -> float:
    return max((min(each, default=0) if isinstance(each, list) else each for each in _limits(component)), default=0)
