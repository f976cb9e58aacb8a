"""ATLAS ntuples. Their constituents have no charges or kinds, and the experiment does not imply the unit."""

from __future__ import annotations

from lundframe.files.layouts.layout import Collection, Layout, in_either_unit
from lundframe.files.layouts.names import (
    existing,
    looks_large,
    looks_like_truth,
    prefixes,
    present,
    required,
    stored_axis,
)

# The stored jets are calibrated and often groomed, which moves their pt and their axis. Only gross mistakes show.
CALIBRATED_CHECKS = {"closure_tolerance": 0.9, "closure_range": [0.1, 4.0], "axis_tolerance": 0.6}


def _nested(columns: frozenset[str]) -> Layout | None:
    collections = []
    for name in prefixes(columns, "_constituent_pt"):
        if particles := required(columns, f"{name}_constituent_", pt="pt", eta="eta", phi="phi", energy="e"):
            reading = {
                **particles,
                **existing(columns, f"{name}_", jet_pt="pt"),
                **stored_axis(columns, f"{name}_"),
                **CALIBRATED_CHECKS,
            }
            collections.append(
                Collection(name, in_either_unit(reading, "GeV"), looks_large(name), looks_like_truth(name))
            )
    identifiers = present(columns, "runNumber", "lumiBlock", "eventNumber", "mcChannelNumber")
    weights = present(columns, "mcEventWeight")
    return Layout("ATLAS xAODAnaHelpers", collections, identifiers, weights) if collections else None


def _padded(columns: frozenset[str]) -> Layout | None:
    particles = required(columns, "fjet_clus_", pt="pt", eta="eta", phi="phi", energy="E")
    if not particles:
        return None
    stored = {**existing(columns, "fjet_", jet_pt="pt"), "radius": 1.0}
    reading = {
        **particles,
        **stored,
        **stored_axis(columns, "fjet_"),
        "padded": True,
        "unit": "MeV",
        **CALIBRATED_CHECKS,
    }
    identifiers = present(columns, "EventInfo_mcEventNumber", "EventInfo_mcChannelNumber")
    weights = present(columns, "EventInfo_mcEventWeight", "EventInfo_mcEventWeights", "weights")[:1]
    return Layout("ATLAS top tagging", [Collection("fjet", [reading], large_radius=True)], identifiers, weights)


def recognize(columns: frozenset[str]) -> Layout | None:
    return _nested(columns) or _padded(columns)
