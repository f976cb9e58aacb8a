"""What `lundframe inspect` finds when it reads one collection of jets in a file's first entries."""

from __future__ import annotations

import statistics
from dataclasses import dataclass
from functools import cache, partial

from lundframe.chain.properties import as_keywords
from lundframe.chain.readers import SILENT_PROPERTIES, Jets
from lundframe.files import layouts
from lundframe.inspection.preview import NeedsRootError, Preview
from lundframe.run import layout_detection

_NOT_PRINTED = ("closure_tolerance", "closure_range", "axis_tolerance", "width_limit", "needs_photons", "photon_ids")
# By the value of C++'s Identification.
_CAN_RUN = (
    "declustering only: with no charges or kinds, there is no rescaling, and so no shipped tagger",
    "declustering and charged rescaling; SPRA1, SPRA2 and the shipped tagger need kinds",
    "declustering, SPRA1, SPRA2, charged rescaling and the shipped tagger",
)


@dataclass(frozen=True)
class Finding:
    collection: layouts.Collection
    #: These are the lines of the report.
    lines: list[str]
    #: Whether a job would accept the collection.
    usable: bool
    #: Whether the particles' kinds are known, which SPRA needs.
    has_kinds: bool
    #: These are the properties that an option file has to give its Jets.
    values: layouts.Reading
    has_jets: bool = True


def examine(reader: Jets, collection: layouts.Collection, preview: Preview) -> Finding:
    """Runs the reader with the best of the collection's readings, and words what it has found."""
    trial_of = cache(partial(preview.try_reading, reader))
    try:
        chosen = layout_detection.best_reading(reader, collection, lambda reading: trial_of(reading).counts) or 0
        trial = trial_of(chosen)
    except NeedsRootError as error:
        lines = [f"not tried: {error}, so only ROOT can"]
        return Finding(collection, lines, True, False, {"collection": collection.name})

    reading = collection.readings[chosen]
    columns = {key: value for key, value in reading.items() if value and key not in _NOT_PRINTED}
    lines = [f"read with {as_keywords(columns)}"]
    if collection.finder and not collection.whole_event:
        lines.append(f"it has no links to jets, so they are found with {as_keywords(collection.finder)}")
    for step, counters in trial.counters.items():
        has_jets = step == reader.name and not collection.whole_event  # a whole event is counted as one jet
        counts = {name: trial.counts[f"{step}.{name}"] for name in counters}
        lines += [f"{n:,.0f} {counters[name]}" for name, n in counts.items() if (has_jets if name == "jets" else n)]
    if closures := [closure for closure in trial.jets.get("closure", ()) if closure > 0]:
        lines.append(
            f"closure (summed over stored raw pt): median {statistics.median(closures):.3f},"
            f" from {min(closures):.3f} to {max(closures):.3f}"
        )
    refusal = trial.refusal.partition(": ")[2]
    lines.append(f"cannot be used: {refusal}" if refusal else f"can run: {_CAN_RUN[trial.identification]}")
    ambiguous = {
        key: reading.get(key, "")
        for key in SILENT_PROPERTIES
        if any(other.get(key) != reading.get(key) for other in collection.rivals(reading))
    }
    has_kinds = trial.identification == len(_CAN_RUN) - 1
    values = {"collection": collection.name, **ambiguous}
    return Finding(collection, lines, not refusal, has_kinds, values, has_jets=bool(trial.jets["pt"]))
