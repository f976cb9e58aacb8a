"""The responses between histograms at detector level and at truth level."""

from __future__ import annotations

from typing import Any, ClassVar

from lundframe.chain.algorithm import builtin
from lundframe.chain.component import Component, Context
from lundframe.chain.description import Step
from lundframe.chain.histograms import ACCEPTANCE, Histograms
from lundframe.chain.properties import Property
from lundframe.errors import ConfigurationError

_ResponseFiller = builtin("ResponseFiller")


class Responses(Component):
    """Matches the jets and emissions of two `Histograms`, and fills the response, fakes and misses of each histogram.

    Write it as `Responses(name, measured, truth)`. On an input without a truth level, a job leaves it out.

    Args:
        name: The folder of the output that has the sums.
        measured: The histograms at detector level. Their weight and seed are used.
        truth: The same histograms at truth level.
        values: `replicas`, `jet_distance` and `emission_distance`, as for `LundResponse`.
    """

    properties: ClassVar[dict[str, Property]] = {
        key: _ResponseFiller.properties[key] for key in ("replicas", "jet_distance", "emission_distance")
    }
    description = _ResponseFiller.description
    _levels: tuple[Histograms, Histograms]

    def __init__(self, name: str, measured: Histograms, truth: Histograms, /, **values: Any) -> None:
        if not (isinstance(measured, Histograms) and isinstance(truth, Histograms)):
            raise ConfigurationError(f'Responses "{name}": its name must be followed by two Histograms')
        super().__init__(name, measured, truth, *measured.inputs[1:3], **values)
        vars(self).update(_levels=(measured, truth))

    def build(self, context: Context) -> list[Step]:
        measured, truth = self._levels
        ours, theirs = measured.axes(context), truth.axes(context)
        compared: list[tuple[Any, ...]] = [("the list of histograms", list(ours), list(theirs))]
        compared += [(key, measured.property_value(key), truth.property_value(key)) for key in ACCEPTANCE]
        compared += [
            (f'{key} of "{name}"', *([axis[key] for axis in axes.get(name, [])] for axes in (ours, theirs)))
            for name in ours
            for key in ("edges", "per")
        ]
        for subject, first, second in compared:
            if first != second:
                raise ConfigurationError(
                    f"{self}: the two levels must have the same bins, but {subject} is {first} in {measured.name} "
                    f"and {second} in {truth.name}"
                )
        values = self._values | measured.bin_properties(context) | {"folder": self.name}
        return [_ResponseFiller.step(self.name, values, [context.steps.get(name, name) for name in self.input_names])]
