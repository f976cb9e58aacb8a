"""The cross section of inputs that know theirs. It is always that of the events that the input holds, in pb."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from lundframe.errors import ConfigurationError

#: In a simulated sample, this tree has the `entries` and the `cross_section` of each piece.
TREE = "lundframe_cross_section"

# Estimates of one cross section from at least this many events each do not differ by more than this factor.
_EVENTS_TO_COMPARE, _LARGEST_RATIO = 100, 2


def combined(parts: Iterable[tuple[float, float]]) -> float:
    """σ = ΣN / Σ(N/σ) for parts of one sample, each with its events N and its σ: their luminosities add up."""
    filled = [(events, cross_section) for events, cross_section in parts if events]
    if len(filled) == 1:
        return filled[0][1]
    return sum(events for events, _ in filled) / sum(events / cross_section for events, cross_section in filled)


def are_alike(parts: Iterable[tuple[float, float]]) -> bool:
    """Whether the parts, each with its events and its σ, can come from one process."""
    precise = [cross_section for events, cross_section in parts if events >= _EVENTS_TO_COMPARE]
    return not precise or max(precise) <= _LARGEST_RATIO * min(precise)


def of_parts(parts: Sequence[tuple[float, float]]) -> float | None:
    """The cross section of a file that was joined from parts. There is none if they are unlike, or if one has none."""
    return combined(parts) if parts and all(value > 0 for _, value in parts) and are_alike(parts) else None


def stored_in(tree: Any, entries: int) -> float | None:
    """Reads the TREE of a file with that many entries."""
    parts = []
    for row in range(tree.GetEntries()):
        tree.GetEntry(row)
        parts.append((tree.GetLeaf("entries").GetValue(), tree.GetLeaf("cross_section").GetValue()))
    return of_parts(parts) if sum(events for events, _ in parts) == entries > 0 else None


def require_known(inputs: Sequence[Mapping[str, Any]]) -> None:
    """Refuses inputs, as a job's record has them, unless each that has events knows one and the same cross section."""
    filled = [file for file in inputs if file["entries"]]
    for file in filled:
        if not file.get("cross_section"):
            raise ConfigurationError(
                f"it has no cross section, and the input {file['path']} stores none; "
                "give it cross_section in pb, or data=True"
            )
    if not are_alike((file["entries"], file["cross_section"]) for file in filled):
        low, *_, high = sorted(filled, key=lambda file: file["cross_section"])
        raise ConfigurationError(
            f"the cross section is {low['cross_section']:.3g} pb in {low['path']}, but "
            f"{high['cross_section']:.3g} pb in {high['path']}; make a sample of each process and each bin of pt"
        )


def of_inputs(inputs: Sequence[Mapping[str, Any]]) -> float:
    """The cross section of a sample, which is the same however its inputs were split among jobs."""
    require_known(inputs)
    files = {(file["id"], file["path"]): (file["entries"], file.get("cross_section", 0)) for file in inputs}
    return combined(files.values())
