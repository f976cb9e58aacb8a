"""What `lundframe simulate` writes."""

from __future__ import annotations

from lundframe.files.layouts.layout import Collection, Layout, existing, present, required


def recognize(columns: frozenset[str]) -> Layout | None:
    collections = []
    for level in ("", "Gen"):
        particles = required(columns, f"{level}Particle_", pt="pt", eta="eta", phi="phi", mass="mass")
        link = required(columns, f"{level}Jet_", counts="nConstituents", jet_pt="pt")
        if particles and link:
            particles |= existing(columns, f"{level}Particle_", charge="charge", pdg_id="pdgId")
            collections += [
                Collection(f"{level}Jet", [{**particles, **link, "closure_tolerance": 0.01}], True, bool(level)),
                Collection(f"{level}Particle", [particles], truth=bool(level), whole_event=True),
            ]
    identifiers = present(columns, "run", "luminosityBlock", "event")
    return Layout("lundframe sample", collections, identifiers, present(columns, "genWeight")) if collections else None
