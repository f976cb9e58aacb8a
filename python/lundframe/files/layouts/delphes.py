"""Delphes trees, whose jets refer to their constituents by TRefArray."""

from __future__ import annotations

import math

from lundframe.files.layouts.layout import (
    Collection,
    Layout,
    Reading,
    existing,
    looks_large,
    looks_like_truth,
    prefixes,
    present,
    stored_axis,
)

# The collections that jets may be made of, the likeliest first. An id names no collection, so the events decide.
_DETECTOR_SOURCES = [
    ["ParticleFlowCandidate"],
    ["EFlowTrack", "EFlowPhoton", "EFlowNeutralHadron"],
    ["EFlowTrack", "EFlowPhoton", "EFlowNeutralHadron", "Muon"],
    ["Tower"],
    ["Tower", "Track"],
    ["Track"],
]
_TRUTH_SOURCES = [["Particle"]]
_NEUTRALS = {"EFlowPhoton": "photon", "EFlowNeutralHadron": "neutral_hadron", "Muon": "neutral_hadron"}


def _particles(columns: frozenset[str], names: list[str]) -> Reading:
    """Returns nothing unless every one of the collections is there."""
    tables = []
    for name in names:
        table = existing(
            columns, f"{name}.", eta="Eta", phi="Phi", mass="Mass", charge="Charge", pdg_id="PID", unique_id="fUniqueID"
        )
        table |= existing(columns, f"{name}.", pt="PT") or existing(columns, f"{name}.", pt="ET")
        if not {"pt", "eta", "phi", "unique_id"} <= table.keys():
            return {}
        tables.append(table)
    keys = sorted({key for table in tables for key in table})
    neutrals = [_NEUTRALS.get(name, "unknown") for name in names]
    return {**{key: [table.get(key, "") for table in tables] for key in keys}, "neutrals": neutrals}


def recognize(columns: frozenset[str]) -> Layout | None:
    # The stored pt includes an energy scale. Cards with pile-up subtract it, which can be most of a soft jet's pt.
    checks = {"closure_tolerance": 0.4, "closure_range": [0.5, math.inf if "Rho.Rho" in columns else 1.6]}
    collections = []
    for name in prefixes(columns, ".Constituents"):
        if "." in name or name == "Particle" or f"{name}.Eta" not in columns or f"{name}.PT" not in columns:
            continue
        truth = looks_like_truth(name)
        link: dict[str, object] = {"references": f"{name}.Constituents", "jet_pt": f"{name}.PT", **checks}
        link |= stored_axis(columns, f"{name}.", "Eta", "Phi")
        sources = [_particles(columns, names) for names in (_TRUTH_SOURCES if truth else _DETECTOR_SOURCES)]
        if readings := [{**source, **link} for source in sources if source]:
            collections.append(Collection(name, readings, looks_large(name), truth))
    if not collections:
        return None
    if event := _particles(columns, _DETECTOR_SOURCES[0]) or _particles(columns, _DETECTOR_SOURCES[1]):
        collections.append(Collection("ParticleFlow", [event], whole_event=True))
    return Layout("Delphes", collections, present(columns, "Event.Number"), present(columns, "Event.Weight"))
