"""A layout gives the values of JetReader's properties for each collection of jets in a file."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from lundframe.errors import ConfigurationError

#: The values of JetReader's properties.
Reading = Mapping[str, Any]

_LINKS = frozenset({"jet_index", "counts", "begin", "references"})
_AXIS = frozenset({"jet_eta", "jet_phi", "jet_pz"})
# New jet energy corrections move single jets further than the file's own rounding does.
_RECALIBRATED_CLOSURE_RANGE = [0.5, 2.0]
# A user who raises the tolerance says that the constituents are not quite those of the stored jets.
_LOOSENED_CHECKS = {"closure_range": [], "axis_tolerance": 0.8}
_DEFAULT_CLOSURE_TOLERANCE = 0.25


@dataclass(frozen=True)
class Collection:
    name: str
    #: There are several where only the events show which is right, as for the unit. The likeliest comes first.
    readings: Sequence[Reading]
    large_radius: bool = False
    truth: bool = False
    #: Whether it is all particles of an event. Such a collection is read only on request.
    whole_event: bool = False
    #: JetFinder's properties, where the reading gives a whole event that still has to be clustered.
    finder: Reading = field(default_factory=dict)
    #: If jets below the sample's cut in pt are stored apart: that cut, and the properties that read them too.
    margin: tuple[float, Reading] | None = None

    def rivals(self, reading: Reading) -> list[Reading]:
        """Returns the readings of the same momenta. No broken link would show a wrong choice among these."""
        return [other for other in self.readings if all(other.get(key) == reading.get(key) for key in ("pt", "px"))]

    def amended(self, values: Reading) -> Collection:
        """Returns the collection with a user's values in each reading."""
        readings = [{**_checks_for(reading, values), **values} for reading in self.readings]
        return replace(self, readings=[r for i, r in enumerate(readings) if r not in readings[:i]])


def _checks_for(reading: Reading, values: Reading) -> Reading:
    """Adapts a reading's checks to a user's values, which may describe other jets than the layout's."""
    changed = {key for key, value in values.items() if value != reading.get(key, "")}
    stale = _AXIS if changed & _LINKS else {"jet_pz"} if "jet_px" in changed else set()
    reading = {key: value for key, value in reading.items() if key not in stale}
    tolerance = reading.get("closure_tolerance", _DEFAULT_CLOSURE_TOLERANCE)
    if values.get("closure_tolerance", 0) > tolerance:
        return {**reading, **_LOOSENED_CHECKS}
    if "jet_pt" in changed and tolerance < _DEFAULT_CLOSURE_TOLERANCE:
        reading = {**reading, "closure_range": _RECALIBRATED_CLOSURE_RANGE}
    return reading


@dataclass(frozen=True)
class Layout:
    name: str
    collections: Sequence[Collection]
    #: Columns that identify an event.
    identifiers: Sequence[str] = ()
    #: The column of the event weight, if the file has one.
    weights: Sequence[str] = ()

    def defaults(self, *, whole_event: bool = False) -> list[Collection]:
        """Returns the large-radius jets, or else all jets. Detector level comes before truth level."""
        found = [c for c in self.collections if c.whole_event == whole_event]
        found = [c for c in found if not c.truth] or found
        return [c for c in found if c.large_radius] or found

    def truth_of(self, measured: Collection) -> list[Collection]:
        alike = [
            c
            for c in self.collections
            if (c.large_radius, c.whole_event) == (measured.large_radius, measured.whole_event)
        ]
        return [c for c in alike if c.truth and not measured.truth]

    def choose(self, name: str, candidates: Sequence[Collection], setting: str) -> Collection:
        """Returns the collection of that name, or else the only candidate."""
        found = [c for c in self.collections if c.name == name] if name else candidates
        if len(found) == 1:
            return found[0]
        problem = (
            f'no collection "{name}" with constituents'
            if name
            else "several collections of jets"
            if found
            else "no collection of the kind wanted"
        )
        choices = ", ".join(c.name for c in found or self.collections)
        raise ConfigurationError(
            f"this {self.name} input has {problem}; choose from {choices} with --set {setting}=NAME"
        )


def present(columns: frozenset[str], *names: str) -> list[str]:
    return [name for name in names if name in columns]


def existing(columns: frozenset[str], prefix: str, **suffixes: str) -> dict[str, str]:
    """Returns a property for each of the columns `prefix + suffix` that exists."""
    return {key: prefix + suffix for key, suffix in suffixes.items() if prefix + suffix in columns}


def required(columns: frozenset[str], prefix: str, **suffixes: str) -> dict[str, str]:
    """Returns the same as `existing` if all of the columns exist, and else nothing."""
    found = existing(columns, prefix, **suffixes)
    return found if len(found) == len(suffixes) else {}


def stored_axis(columns: frozenset[str], prefix: str, eta: str = "eta", phi: str = "phi") -> dict[str, str]:
    return required(columns, prefix, jet_eta=eta, jet_phi=phi)


def prefixes(columns: frozenset[str], suffix: str) -> list[str]:
    return sorted(column.removesuffix(suffix) for column in columns if column.endswith(suffix))


def looks_large(name: str) -> bool:
    """Whether a freely chosen name says that its jets have a large radius."""
    return any(sign in name.lower() for sign in ("fat", "large", "ljet", "ak8", "ak10", "ak15", "kt10", "ca15", "r10"))


def looks_like_truth(name: str) -> bool:
    return name.lower().startswith("gen") or "truth" in name.lower()


def in_either_unit(reading: Reading, likelier: str) -> list[Reading]:
    return [{**reading, "unit": unit} for unit in sorted(("GeV", "MeV"), key=lambda unit: unit != likelier)]
