"""Histograms of any per-jet or per-emission columns."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar

from lundframe.chain.algorithm import builtin
from lundframe.chain.axes import Histogram, first_repeated
from lundframe.chain.component import Component, Context
from lundframe.chain.description import Step
from lundframe.chain.expressions import Define
from lundframe.chain.properties import Property
from lundframe.errors import ConfigurationError, blamed_on, suggestion
from lundframe.files import records

_Filler = builtin("HistogramFiller")
#: These properties decide which jets and emissions are counted.
ACCEPTANCE = ("pt_edges", "plane", "z_cut")


class Histograms(Component):
    """Fills histograms of the jets and emissions of one declusterer, with their covariances.

    Write it as `Histograms(name, declusterer, Histogram(name, Axis(...), ...), ...)`.
    The histograms share the bins of jet pt and the work that is done for each event.

    Args:
        name: The folder of the output that has the sums.
        lund: The declusterer.
        histograms: What to fill.
        weight: The column of the event weight.
        seed: The column that identifies the event.
        values: `pt_edges`, `plane`, `z_cut`, `replicas` and `covariance`, as for `LundDensity`.
    """

    properties: ClassVar[dict[str, Property]] = {
        key: _Filler.properties[key] for key in (*ACCEPTANCE, "replicas", "covariance")
    }
    description = _Filler.description
    histograms: Sequence[Histogram]

    def __init__(
        self,
        name: str,
        lund: Component,
        /,
        *histograms: Histogram,
        weight: Component | str = "Input_weight",
        seed: Component | str = "Input_seed",
        **values: Any,
    ) -> None:
        with blamed_on(f'Histograms "{name}"'):
            if not (isinstance(lund, Component) and histograms and all(isinstance(h, Histogram) for h in histograms)):
                raise ConfigurationError("its name must be followed by a declusterer, and one Histogram or more")
            if twice := first_repeated([histogram.name for histogram in histograms]):
                raise ConfigurationError(f'two histograms are called "{twice}"')
        sources = dict.fromkeys(
            axis.column if isinstance(axis.source, str) else axis.source for each in histograms for axis in each.axes
        )
        super().__init__(name, lund, weight, seed, *sources, **values)
        vars(self).update(histograms=histograms)

    def settings(self, context: Context) -> dict[str, Any]:
        """The record has what decides the sums under "histograms", and what only shows them under "appearance"."""
        appearance = {
            each.name: {
                "normalisation": each.normalisation,
                "axes": [{"name": axis.name, "label": axis.label, "unit": axis.unit} for axis in each.axes],
            }
            for each in self.histograms
        }
        return super().settings(context) | {"histograms": self.axes(context), "appearance": appearance}

    def axes(self, context: Context) -> dict[str, list[dict[str, Any]]]:
        """The axes of each histogram, as plain values."""
        return {
            each.name: [
                {
                    "column": axis.column,
                    "per": axis.per or self._rows_of(axis.column, context),
                    "transform": axis.transform,
                    "divisor": axis.divisor,
                    "edges": list(axis.edges),
                }
                for axis in each.axes
            ]
            for each in self.histograms
        }

    def bin_properties(self, context: Context) -> dict[str, Any]:
        """The bins, as the lists that C++ takes."""
        named = [(name, axis) for name, axes in self.axes(context).items() for axis in axes]
        lists = {"columns": "column", "per": "per", "transforms": "transform", "divisors": "divisor"}
        return {
            "histograms": [name for name, _ in named],
            **{plural: [axis[key] for _, axis in named] for plural, key in lists.items()},
            "bins": [len(axis["edges"]) - 1 for _, axis in named],
            "edges": [edge for _, axis in named for edge in axis["edges"]],
            **{key: self.property_value(key) for key in ACCEPTANCE},
        }

    def build(self, context: Context) -> list[Step]:
        for histogram in self.histograms:
            for axis in histogram.axes:
                self._require_own_jets(axis.column, context)
        values = self._values | self.bin_properties(context) | {"folder": self.name}
        return [_Filler.step(self.name, values, [context.steps.get(name, name) for name in self.input_names[:3]])]

    def _rows_of(self, column: str, context: Context) -> str:
        owner = _owner(column, context)
        if isinstance(owner, Define):
            read = (self._rows_of(name, context) for name in owner.columns_read() if name != column)
            return "emission" if "emission" in read else "jet"
        return "emission" if owner is self.inputs[0] else "jet"

    def _require_own_jets(self, column: str, context: Context) -> None:
        """Another collection may have as many jets, and would then give wrong values unnoticed."""
        owner = _owner(column, context)
        if not owner or isinstance(owner, Define) or owner.name not in context.steps or column in context.columns:
            return
        if column not in (branches := context.steps[owner.name].branches):
            raise ConfigurationError(f'{self}: {owner} has no branch "{column}"{suggestion(column, branches)}')
        if (theirs := _collection(owner, context)) is not (ours := _collection(self, context)) and theirs and ours:
            raise ConfigurationError(
                f'{self}: "{column}" is of the jets of {theirs}, but the declusterer has those of {ours}'
            )


def _owner(column: str, context: Context) -> Component | None:
    components = {component.name: component for component in context.chain}
    return components.get(records.owner_of(column, components) or "")


def _collection(component: Component | None, context: Context) -> Component | None:
    """The component that has numbered the jets to which this one's rows belong."""
    while component and not component.description.renumbers_jets:
        inputs = component.input_names
        component = _owner(inputs[component.description.jets_input], context) if inputs else None
    return component
