"""The layout that `lundframe simulate` writes."""

from __future__ import annotations

import re
from dataclasses import replace

from lundframe.files.layouts.layout import Collection, Layout, Reading
from lundframe.files.layouts.names import existing, present, required, stored_axis

_CUT_FLAG = "above"
_PARTICLE_FIELDS = {"pt": "pt", "eta": "eta", "phi": "phi", "mass": "mass", "charge": "charge", "pdg_id": "pdgId"}
_CHECKS = {"closure_tolerance": 0.01, "axis_tolerance": 0.1}


def recognize(columns: frozenset[str]) -> Layout | None:
    collections = []
    for level in ("", "Gen"):
        particles = required(columns, f"{level}Particle_", pt="pt", eta="eta", phi="phi", mass="mass")
        link = required(columns, f"{level}Jet_", counts="nConstituents", jet_pt="pt")
        if particles and link:
            particles |= existing(columns, f"{level}Particle_", charge="charge", pdg_id="pdgId")
            jets = {**particles, **link, **stored_axis(columns, f"{level}Jet_"), **_CHECKS}
            jets |= existing(columns, f"{level}Particle_", weight="puppiWeight")  # whole events are read unweighted
            event = {**particles, "in_jets_counts": [link["counts"]]}
            collections += [
                Collection(f"{level}Jet", [jets], True, bool(level)),
                Collection(f"{level}Particle", [event], truth=bool(level), whole_event=True),
            ]
    collections = [replace(c, margin=_margin(columns)) if c.name == "Jet" else c for c in collections]
    identifiers = present(columns, "run", "luminosityBlock", "event")
    return Layout("lundframe sample", collections, identifiers, present(columns, "genWeight")) if collections else None


def cut_flag(pt_min: float) -> str:
    """The field of LooseJet that says which jets pass the cut. Its name states the cut, as in above500."""
    return f"{_CUT_FLAG}{pt_min:g}".replace(".", "p")


def _margin(columns: frozenset[str]) -> tuple[float, Reading] | None:
    flag = next(filter(None, (re.fullmatch(rf"LooseJet_{_CUT_FLAG}(\d+p?\d*)", column) for column in columns)), None)
    if not flag:
        return None
    fields = _PARTICLE_FIELDS | ({"weight": "puppiWeight"} if "Particle_puppiWeight" in columns else {})
    particles = {key: [f"Particle_{name}", f"MarginParticle_{name}"] for key, name in fields.items()}
    jets = {"counts": "LooseJet_nConstituents", "jet_pt": "LooseJet_pt", **stored_axis(columns, "LooseJet_")}
    return float(flag[1].replace("p", ".")), {**particles, **jets}
