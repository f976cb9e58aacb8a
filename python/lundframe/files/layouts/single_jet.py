"""Trees with one jet per entry."""

from __future__ import annotations

import math

from lundframe.files.layouts.layout import PION_MASS, Collection, Layout
from lundframe.files.layouts.names import existing, prefixes, present, required, stored_axis


def jetclass(columns: frozenset[str]) -> Layout | None:
    momenta = {"px": "px", "py": "py", "pz": "pz", "energy": "energy"}
    kinds = {"charge": "charge", "is_photon": "isPhoton", "is_electron": "isElectron", "is_muon": "isMuon"}
    collections = []
    if particles := required(columns, "part_", **momenta):
        reading = particles | existing(columns, "part_", **kinds) | existing(columns, "jet_", jet_pt="pt")
        collections.append(Collection("jet", [reading | stored_axis(columns, "jet_")]))
    if particles := required(columns, "genpart_", **momenta):
        reading = particles | existing(columns, "genpart_", pdg_id="pid") | existing(columns, "genjet_", jet_pt="pt")
        collections.append(Collection("genjet", [reading | stored_axis(columns, "genjet_")], truth=True))
    return Layout("JetClass", collections) if collections else None


def alice(columns: frozenset[str]) -> Layout | None:
    """The constituents are tracks, which ALICE takes for pions. An entry has nothing but those of its jet."""
    names = prefixes(columns, ".fJetConstituents.fPt")
    collections = []
    for name in names:
        if any(name != other and name.endswith(f".{other}") for other in names):
            continue  # a longer path to the same branch
        if particles := required(columns, f"{name}.fJetConstituents.", pt="fPt", eta="fEta", phi="fPhi"):
            reading = {**particles, **existing(columns, f"{name}.", jet_pt="fJetPt"), "assumed_mass": PION_MASS}
            # The stored pt has the underlying event subtracted, which in heavy-ion collisions is most of it.
            reading |= {"closure_tolerance": 100, "closure_range": [0.0, math.inf]}
            reading |= stored_axis(columns, f"{name}.", "fJetEta", "fJetPhi")
            tracks = {**particles, "assumed_mass": PION_MASS, "assumed_charge": 1}
            collections += [
                Collection(name, [reading], truth=name != "data"),
                Collection(name, [tracks], truth=name != "data", whole_event=True),
            ]
    return Layout("ALICE substructure", collections) if collections else None


def lhcb(columns: frozenset[str]) -> Layout | None:
    particles = required(columns, "Jet_Dtr_", px="PX", py="PY", pz="PZ", energy="E")
    if not particles:
        return None
    particles |= existing(columns, "Jet_Dtr_", pdg_id="ID", charge="ThreeCharge") | existing(
        columns, "Jet_", jet_pt="PT"
    )
    checks = {**stored_axis(columns, "Jet_", "Eta", "Phi"), "closure_tolerance": 0.5, "closure_range": [0.3, 2.0]}
    reading = {**particles, "unit": "MeV", "charge_unit": 3, **checks}
    return Layout("LHCb", [Collection("Jet", [reading])], present(columns, "runNumber", "eventNumber"))
