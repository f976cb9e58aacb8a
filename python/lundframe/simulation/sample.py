"""What to simulate, and its translation into Pythia settings."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from lundframe.errors import ConfigurationError

_HADRONIC_W = ("24:onMode = off", "24:onIfAny = 1 2 3 4 5")

PROCESSES = {
    "dijet": ("HardQCD:all = on",),
    "ww": ("WeakDoubleBoson:ffbar2WW = on", *_HADRONIC_W),
    "top": ("Top:gg2ttbar = on", "Top:qqbar2ttbar = on", *_HADRONIC_W),
    "quark": ("HardQCD:qq2qq = on", "HardQCD:gg2qqbar = on", "HardQCD:qqbar2qqbarNew = on"),
    "gluon": ("HardQCD:gg2gg = on", "HardQCD:qqbar2gg = on"),
}
LEVELS = {
    "detector": (),
    "particle": (),
    "parton": ("HadronLevel:all = off", "PartonLevel:MPI = off"),
}

#: Jets down to pt_min × (1 - MARGIN) are stored too, so that an upward variation can move them across the cut.
MARGIN = 0.2
JETS_PER_PIECE = 10_000
_MAX_PIECES = 10_000
_MAX_SEED = 89_999  # Pythia's seeds end at 900 million


@dataclass(frozen=True)
class Sample:
    """Everything that decides a sample's content."""

    process: str
    jets: int
    level: str = "detector"
    pt_min: float = 2000.0
    generator_fraction: float = 0.95
    algorithm: str = "cambridge"
    radius: float = 1.0
    whole_events: bool = False
    seed: int = 1
    pythia: Sequence[str] = ()

    def __post_init__(self) -> None:
        limits = {
            "jets": (1, JETS_PER_PIECE * _MAX_PIECES),
            "pt_min": (10, 6000),
            "generator_fraction": (0.1, 1),
            "radius": (0.05, 3),
            "seed": (0, _MAX_SEED),
        }
        for name, (low, high) in limits.items():
            if not low <= (value := getattr(self, name)) <= high:
                option = name.replace("_", "-")
                raise ConfigurationError(f"--{option} is {value}, but must be from {low} to {high}")

    @property
    def piece_sizes(self) -> list[int]:
        return [min(JETS_PER_PIECE, self.jets - done) for done in range(0, self.jets, JETS_PER_PIECE)]

    def piece_seed(self, piece: int) -> int:
        """A seed that no other pair of sample seed and piece has."""
        return self.seed * _MAX_PIECES + piece + 1

    @property
    def pythia_settings(self) -> list[str]:
        return [
            "Print:quiet = on",
            "Beams:eCM = 14000",
            "Tune:pp = 14",  # Monash 2013
            f"PhaseSpace:pTHatMin = {self.generator_fraction * self.pt_min}",
            *PROCESSES[self.process],
            *LEVELS[self.level],
            *self.pythia,
        ]
