"""Delphes trees, whose jets refer to their constituents by TRefArray."""

from __future__ import annotations

import math

from lundframe.files.layouts.layout import Collection, Layout, Reading, joined, with_found_jets
from lundframe.files.layouts.names import (
    existing,
    looks_large,
    looks_like_truth,
    prefixes,
    present,
    radius_in,
    required,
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
    return {**joined(tables), "neutrals": [_NEUTRALS.get(name, "unknown") for name in names]}


def _jets(columns: frozenset[str], name: str, all_jets: list[str]) -> Collection | None:
    truth = looks_like_truth(name)
    # The stored pt includes an energy scale. Cards with pile-up subtract it, which can be most of a soft jet's pt.
    checks = {"closure_tolerance": 0.4, "closure_range": [0.5, math.inf if "Rho.Rho" in columns else 1.6]}
    link = {"references": f"{name}.Constituents", "jet_pt": f"{name}.PT", **checks}
    link |= stored_axis(columns, f"{name}.", "Eta", "Phi")
    sources = [_particles(columns, names) for names in (_TRUTH_SOURCES if truth else _DETECTOR_SOURCES)]
    readings = [{**source, **link} for source in sources if source]
    if not readings:
        return None

    # Jets may have been clustered from other jets, whose constituents are then theirs.
    others = [other for other in all_jets if other != name and looks_like_truth(other) == truth]
    ids = (
        required(columns, f"{other}.", subjet_references="Constituents", subjet_unique_id="fUniqueID")
        for other in others
    )
    if subjets := joined([found for found in ids if found]):
        readings += [{**reading, **subjets} for reading in readings]
    family = f"{radius_in(name):g}" if radius_in(name) else ""
    return Collection(name, readings, looks_large(name), truth, family=family)


def _whole_events(columns: frozenset[str]) -> list[Collection]:
    events = []
    if flow := _particles(columns, _DETECTOR_SOURCES[0]) or _particles(columns, _DETECTOR_SOURCES[1]):
        events.append(Collection("ParticleFlow", [flow], whole_event=True))
    elif towers := _particles(columns, ["Tower"]):
        events.append(Collection("Tower", [towers], whole_event=True))
    # The generator's record has the particles that have decayed too.
    if generated := required(columns, "Particle.", pt="PT", eta="Eta", phi="Phi", status="Status"):
        generated |= existing(columns, "Particle.", mass="Mass", charge="Charge", pdg_id="PID", is_pileup="IsPU")
        events.append(Collection("Particle", [generated], truth=True, whole_event=True))
    return events


def recognize(columns: frozenset[str]) -> Layout | None:
    names = [name for name in prefixes(columns, ".Constituents") if "." not in name and name != "Particle"]
    names = [name for name in names if {f"{name}.PT", f"{name}.Eta"} <= columns]
    collections = [found for name in names if (found := _jets(columns, name, names))]
    is_linked = bool(collections)
    for event in _whole_events(columns):
        collections += [event] if is_linked else with_found_jets(event, "Gen" * event.truth)
    if not collections:
        return None
    return Layout("Delphes", collections, present(columns, "Event.Number"), present(columns, "Event.Weight"))
