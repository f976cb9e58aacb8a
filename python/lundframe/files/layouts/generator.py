"""The events of a generator, under the names that `files/foreign/hepmc.py` gives their columns."""

from __future__ import annotations

from lundframe.files.layouts.layout import Collection, Layout, with_found_jets
from lundframe.files.layouts.names import present, required


def recognize(columns: frozenset[str]) -> Layout | None:
    particles = required(columns, "FinalState_", px="px", py="py", pz="pz", energy="energy", pdg_id="pdgId")
    if not particles:
        return None
    collections = with_found_jets(Collection("FinalState", [particles], truth=True, whole_event=True))
    return Layout("HepMC", collections, present(columns, "event"), present(columns, "genWeight"))
