"""Public data sets for machine learning, which have one jet per entry, in arrays that are padded with zeros."""

from __future__ import annotations

from lundframe.files.layouts.layout import Collection, Layout
from lundframe.files.layouts.names import required


def top_reference(columns: frozenset[str]) -> Layout | None:
    """The top-tagging reference set, whose columns E_0, PX_0 and so on have been joined into arrays."""
    particles = required(columns, "", px="PX", py="PY", pz="PZ", energy="E")
    if not particles or not {"PX_0", "is_signal_new"} <= columns:
        return None
    reading = {**particles, "padded": True, "radius": 0.8}
    return Layout("top-tagging reference", [Collection("jet", [reading], large_radius=True)])


def energyflow(columns: frozenset[str]) -> Layout | None:
    """The quark and gluon jets have (pt, y, φ, id) for each particle. Without a mass, its rapidity is its η."""
    particles = required(columns, "X_", pt="0", eta="1", phi="2", pdg_id="3")
    if not particles or columns != {"X", "y", *particles.values()}:
        return None
    return Layout("EnergyFlow", [Collection("jet", [{**particles, "padded": True, "radius": 0.4}], truth=True)])
