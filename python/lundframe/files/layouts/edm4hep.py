"""EDM4hep, under the names that it has had before and since version 0.99."""

from __future__ import annotations

import math

from lundframe.files.layouts.layout import (
    Collection,
    Layout,
    Reading,
    existing,
    looks_large,
    prefixes,
    present,
    required,
)

_PARTICLES = "ReconstructedParticles"
# A jet of an e+e- collision can fill a hemisphere.
_CHECKS = {"closure_tolerance": 0.02, "width_limit": math.inf}


def recognize(columns: frozenset[str]) -> Layout | None:
    prefix = f"{_PARTICLES}."
    particles = required(columns, prefix, px="momentum.x", py="momentum.y", pz="momentum.z", energy="energy")
    if not particles:
        return None
    particles |= existing(columns, prefix, charge="charge")
    tables: list[Reading] = [particles | existing(columns, prefix, pdg_id="PDG")]
    if old_ids := existing(columns, prefix, pdg_id="type"):
        tables.insert(0, {**particles, **old_ids, "needs_photons": True})  # some productions left these ids at 0

    collections = [Collection(_PARTICLES, tables, whole_event=True)]
    for name in prefixes(columns, ".particles_begin"):
        indices = present(columns, f"_{name}_particles.index", f"{name}#2.index")
        link = required(columns, f"{name}.", begin="particles_begin", end="particles_end")
        stored = required(columns, f"{name}.", jet_px="momentum.x", jet_py="momentum.y")
        stored |= existing(columns, f"{name}.", jet_pz="momentum.z") if stored else {}
        if indices and link and "jet" in name.lower():
            common = {**link, **stored, "particle_index": indices[0], **_CHECKS}
            collections.append(Collection(name, [{**table, **common} for table in tables], looks_large(name)))
    identifiers = present(columns, "EventHeader.runNumber", "EventHeader.eventNumber")
    return Layout("EDM4hep", collections, identifiers, present(columns, "EventHeader.weight"))
