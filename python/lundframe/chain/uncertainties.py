"""Pairs of variations, up and down, from correctionlib's files."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from lundframe.chain.algorithm import builtin
from lundframe.chain.component import Component
from lundframe.errors import ConfigurationError


def jet_uncertainty(name: str, jets: Component | str, **properties: Any) -> list[Component]:
    """The variations NAMEUp and NAMEDown, each a JetUncertainty with these properties."""
    sigmas = properties.pop("sigmas", 1)
    shifts = {"Up": sigmas, "Down": -sigmas}
    return [builtin("JetUncertainty")(name + side, jets, sigmas=shift, **properties) for side, shift in shifts.items()]


def scale_factor_uncertainty(
    factor: Component, *, up: str = "up", down: str = "down", name: str = ""
) -> list[Component]:
    """The variations NAMEUp and NAMEDown of a ScaleFactor, by default with its name.

    In them, its argument whose value is nominal, central or sf has the value `up` or `down`. For any other argument,
    give those as "input=value".
    """
    if not isinstance(factor, builtin("ScaleFactor")):
        raise ConfigurationError(f"scale_factor_uncertainty: it was given {factor!r}, but takes a ScaleFactor")
    given = dict(map(_split, factor.property_value("arguments")))
    nominal = [key for key, value in given.items() if value.lower() in ("nominal", "nom", "central", "sf")]
    variations: list[Component] = []
    for side, text in {"Up": up, "Down": down}.items():
        key, value = _split(text) if "=" in text else (nominal[0] if len(nominal) == 1 else "", text)
        if key not in given:
            raise ConfigurationError(
                f'{factor}: {side.lower()} is "{text}", but must be input=value, for one of {", ".join(given)}'
            )
        variation = (name or factor.name) + side
        shifted = type(factor)(f"{variation}Factor")
        values: Mapping[str, Any] = ChainMap({}, _ShiftedProperties(factor, key, value))  # type: ignore[arg-type]
        vars(shifted).update(_values=values, shares_properties_of=factor.name)
        variations.append(builtin("WeightVariation")(variation, factor, shifted, relative=False))
    return variations


@dataclass(frozen=True, eq=False)
class _ShiftedProperties(Mapping[str, Any]):
    """The properties of a ScaleFactor, with another value for one argument.

    They are looked up late, because `--set` and a sample's settings may still change the nominal factor.
    """

    nominal: Component
    argument: str
    value: str

    def __getitem__(self, key: str) -> Any:
        if key != "arguments":
            return self.nominal.property_value(key)
        arguments = dict(map(_split, self.nominal.property_value(key))) | {self.argument: self.value}
        return [f"{argument}={value}" for argument, value in arguments.items()]

    def __iter__(self) -> Iterator[str]:
        return iter(self.nominal.properties)

    def __len__(self) -> int:
        return len(self.nominal.properties)


def _split(argument: str) -> tuple[str, str]:
    key, _, value = argument.partition("=")
    return key.strip(), value.strip()
