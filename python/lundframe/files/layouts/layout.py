"""A layout gives the values of JetReader's properties for each collection of jets in a file.

One such set of values is a reading. A collection has several readings if its branches' names leave a choice, such as
the unit or whether to apply PUPPI weights. The events then show which is right.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from lundframe.errors import ConfigurationError

#: A reading is one way to read a collection: the values of JetReader's properties, by their names.
Reading = Mapping[str, Any]

#: In GeV. Tracks of unknown kind are taken for pions.
PION_MASS = 0.13957

#: These checks suit jets whose stored momentum is exactly the sum of their constituents, up to rounding.
TIGHT_CHECKS = {"closure_tolerance": 0.02, "axis_tolerance": 0.1}

_LINKS = frozenset({"jet_index", "counts", "begin", "references"})
_AXIS = frozenset({"jet_eta", "jet_phi", "jet_pz"})
# New jet energy corrections move single jets further than the file's own rounding does.
_RECALIBRATED_CHECKS = {"closure_tolerance": 0.25, "closure_range": [0.5, 2.0]}
# A user who raises the tolerance says that the constituents are not quite those of the stored jets.
_LOOSENED_CHECKS = {"closure_range": [], "axis_tolerance": 0.8}
_DEFAULT_CLOSURE_TOLERANCE = 0.25


class ColumnsWithIds(frozenset[str]):
    """The columns of a file whose links name their collections by number, with the file's table of those numbers."""

    ids: Mapping[str, int]

    @classmethod
    def of(cls, columns: Iterable[str], ids: Mapping[str, int]) -> ColumnsWithIds:
        made = cls(columns)
        made.ids = ids
        return made

    def __eq__(self, other: object) -> bool:
        return isinstance(other, frozenset) and super().__eq__(other) and self.ids == ids_of_collections(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = frozenset.__hash__


def ids_of_collections(columns: frozenset[str]) -> Mapping[str, int]:
    return columns.ids if isinstance(columns, ColumnsWithIds) else {}


@dataclass(frozen=True)
class Collection:
    """The jets, or all particles of an event, that a file stores under one name."""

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
    #: Jets of two families, such as those of two radii, are not each other's truth level. "" goes with any.
    family: str = ""
    #: Whether it is the default where several collections would do.
    preferred: bool = False
    #: Whether it is read only when it is named, or when there is nothing else.
    on_request: bool = False

    def rivals(self, reading: Reading) -> list[Reading]:
        """Returns the readings that take the same particles as this one, and differ only in their unit, weight or ids.

        A wrong choice among these breaks no link, so that no jet's status would show it.
        """
        keys = ("collection_ids",) if reading.get("collection_ids") else ("pt", "px", "p", "subjet_references")
        return [other for other in self.readings if all(other.get(key) == reading.get(key) for key in keys)]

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
    if "jet_pt" not in changed:
        return reading
    # An xAOD's closure_pt is at the constituents' scale, which a calibration raises far more than a new one changes it.
    limit = 4.0 if "closure_pt" in {**reading, **values} else 1.5
    own = reading.pop("closure_pt", reading.get("jet_pt"))
    if not values["jet_pt"] or tolerance >= _DEFAULT_CLOSURE_TOLERANCE:
        return reading
    # A new jet_pt is a new calibration of the same jets, so the file's own raw pt still checks their constituents.
    is_of_same_jets = own and not changed & {*_LINKS, "jet_raw_factor"}
    return {**reading, **({"closure_pt": own, "calibration_limit": limit} if is_of_same_jets else _RECALIBRATED_CHECKS)}


@dataclass(frozen=True)
class Layout:
    """What the names of a file's branches show: its collections, event numbers and weight."""

    name: str
    collections: Sequence[Collection]
    #: Columns that identify an event.
    identifiers: Sequence[str] = ()
    #: The column of the event weight, if the file has one.
    weights: Sequence[str] = ()
    #: Whether the format has a weight of 0 where nobody has set one.
    zero_weight_is_unset: bool = False

    def defaults(self, *, whole_event: bool = False) -> list[Collection]:
        """Returns the large-radius jets, or else all jets. Detector level comes before truth level."""
        found = [c for c in self.collections if c.whole_event == whole_event]
        return _narrowed(
            found, lambda c: not c.on_request, lambda c: not c.truth, lambda c: c.large_radius, lambda c: c.preferred
        )

    def truth_of(self, measured: Collection) -> list[Collection]:
        """Returns the collections that may be the truth level of this one."""
        alike = [
            c
            for c in self.collections
            if (c.large_radius, c.whole_event) == (measured.large_radius, measured.whole_event)
            and (c.family == measured.family or not (c.family and measured.family))
        ]
        found = [c for c in alike if c.truth and not (measured.truth or c.on_request)]
        return _narrowed(found, lambda c: c.family == measured.family, lambda c: c.preferred)

    def choose(self, name: str, candidates: Sequence[Collection], setting: str, whole_event: bool) -> Collection:
        """Returns the collection of that name, or else the only candidate."""
        named = _narrowed([c for c in self.collections if c.name == name], lambda c: c.whole_event == whole_event)
        found = named if name else candidates
        if len(found) == 1:
            return found[0]
        problem = (
            f'no collection "{name}" with constituents'
            if name
            else "several collections of jets"
            if found
            else "no collection of the kind wanted"
        )
        if not (name or found or whole_event):
            raise ConfigurationError(
                f"this {self.name} input has particles, but no jets that link to them; read "
                "Jets(..., whole_event=True), and give that to a JetFinder"
            )
        choices = ", ".join(dict.fromkeys(c.name for c in found or self.collections))
        raise ConfigurationError(
            f"this {self.name} input has {problem}; choose from {choices} with --set {setting}=NAME"
        )


def _narrowed(collections: list[Collection], *preferences: Callable[[Collection], bool]) -> list[Collection]:
    """Keeps the collections that meet each preference in turn, and skips a preference that none meets."""
    for preference in preferences:
        collections = list(filter(preference, collections)) or collections
    return collections


def joined(tables: Sequence[Reading]) -> Reading:
    """The properties that read several collections as one. Each has a list, with "" for a missing column."""
    keys = sorted({key for table in tables for key in table})
    return {key: [table.get(key, "") for table in tables] for key in keys}


def with_found_jets(event: Collection, prefix: str = "") -> list[Collection]:
    """Returns the anti-kt jets of radius 0.8 and 0.4 in a whole event, and then the event itself."""
    jets = replace(event, whole_event=False)
    return [
        replace(jets, name=f"{prefix}AK8", large_radius=True, finder={"algorithm": "antikt", "radius": 0.8}),
        replace(jets, name=f"{prefix}AK4", finder={"algorithm": "antikt", "radius": 0.4}),
        event,
    ]


def in_either_unit(reading: Reading, likelier: str) -> list[Reading]:
    """Returns the reading in GeV and in MeV, with the likelier unit first."""
    return [{**reading, "unit": unit} for unit in sorted(("GeV", "MeV"), key=lambda unit: unit != likelier)]
