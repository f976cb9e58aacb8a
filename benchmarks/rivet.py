"""options/atlas.py against Rivet's ATLAS_2020_I1790256 on the same Pythia events, and against the published plane."""

from __future__ import annotations

import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import uproot

from benchmarks.common import CHECKOUT, LUNDFRAME, print_table, simulated
from lundframe import Filter, options
from lundframe.chain.order import with_inputs
from lundframe.measurement import read_density, read_measured

ANALYSIS = "ATLAS_2020_I1790256"

# Rivet's routine has ln(1/0.4) as 0.9163, and stops at 4.33 instead of 13/3.
_ROUNDED = [
    f"Measured.radius={np.exp(-0.9163)}",
    f"Measured.angle_edges={[*np.round(np.arange(13) / 3, 6).tolist(), 4.33]}",
]


def _write_hepmc(sample: Path, target: Path) -> None:
    """The beams and the final particles of each event, at one vertex."""
    with uproot.open(sample) as file, target.open("w") as text:
        text.write("HepMC::Version 3.02.05\nHepMC::Asciiv3-START_EVENT_LISTING\nW Default\n")
        for number, event in enumerate(file["Events"].arrays(filter_name=["Particle_*", "genWeight"])):
            pt, eta, phi, mass, ids = (
                np.asarray(event[f"Particle_{name}"], float) for name in ("pt", "eta", "phi", "mass", "pdgId")
            )
            text.write(f"E {number} 1 {len(pt) + 2}\nU GEV MM\nW {event.genWeight}\n")
            text.write("P 1 0 2212 0 0 6500 6500 0 4\nP 2 0 2212 0 0 -6500 6500 0 4\nV -1 0 [1,2]\n")
            momenta = [pt * np.cos(phi), pt * np.sin(phi), pt * np.sinh(eta), np.hypot(pt * np.cosh(eta), mass), mass]
            np.savetxt(
                text, np.column_stack([np.arange(len(pt)) + 3, ids, *momenta]), "P %d -1 %d" + " %.15g" * 5 + " 1"
            )
        text.write("HepMC::Asciiv3-END_EVENT_LISTING\n")


def in_rivets_environment(script: str, *arguments: Path) -> str:
    code = "import os, sys; os.execvp('sh', ['sh', '-c', *sys.argv[1:]])"
    launcher = [sys.executable, str(CHECKOUT / "scripts" / "environment.py"), "--with", "rivet", "-c", code]
    variables = os.environ | {"LUNDFRAME_LIBRARIES": "none"}
    return subprocess.check_output([*launcher, script, "sh", *map(str, arguments)], env=variables, text=True).strip()


def whole_events(samples: Path, jets: int, seed: int, radius: float, hard_pt_min: int) -> Path:
    """Dijet events at 13 TeV, in which long-lived particles are stable as they are for Rivet."""
    decays = ("ParticleDecays:limitTau0 = on", "ParticleDecays:tau0Max = 10")
    settings = ("Beams:eCM = 13000", f"PhaseSpace:pTHatMin = {hard_pt_min}", *decays)
    choices = ("--level=particle", "--whole-events", "--algorithm=antikt", f"--radius={radius}")
    return simulated(samples, "dijet", jets, seed, 300, *choices, *(f"--pythia={setting}" for setting in settings))


def rivets_yoda(sample: Path, *analyses: str) -> str:
    """The text of Rivet's output, which is kept beside the sample."""
    events, result = sample.with_suffix(".hepmc"), sample.with_suffix(".yoda")
    if not result.exists():
        _write_hepmc(sample, events)
        script = f'rivet --quiet --analysis {",".join(analyses)} --cross-section 1 --histo-file "$2" "$1" 2>&1'
        in_rivets_environment(script, events, result)
        events.unlink()
    return result.read_text()


def _rivets_counts(sample: Path) -> tuple[np.ndarray, float]:
    """The weighted numbers of emissions and of jets, before Rivet divides them."""
    text = rivets_yoda(sample, ANALYSIS)

    def rows(name: str) -> list[list[str]]:
        [block] = re.findall(rf"^BEGIN \S+ /RAW/{ANALYSIS}/{name}\n.*?^# sumW.*?\n(.*?)^END", text, re.M | re.S)
        return [line.split() for line in block.splitlines()]

    plane = np.array([row[0] for row in rows("d01-x01-y01")], float).reshape(21, 15)[1:-1, 1:-1]
    return plane.ravel(), float(rows("_njets")[0][0])


def main(samples: Path) -> None:
    sample = whole_events(samples, 20_000, 41, radius=0.4, hard_pt_min=550)
    theirs, their_jets = _rivets_counts(sample)

    # The routine also drops the emissions of both jets, but not the jets, where one of them has no tracks.
    with_tracks = Filter("Veto", "All(Cone_nConstituents > 0)")
    rows, output = [], samples / "atlas.root"
    for name, settings, filters in (
        ("lundframe, with Rivet's rounded constants and veto", _ROUNDED, [with_tracks]),
        ("lundframe, with Rivet's rounded constants", _ROUNDED, []),
        ("lundframe", [], []),
    ):
        job = options.load(options.find("atlas"))
        options.apply_settings(job, settings)
        measured = job.chain[0]
        job.chain, job.inputs, job.output = [with_inputs([measured])[-2], *filters, measured], sample, output
        ours = read_measured(job.run().output).yields
        rows.append(
            [
                name,
                f"{ours.jets.sum():,.0f}",
                f"{ours.emissions.sum():,.0f}",
                f"{abs(ours.emissions - theirs).sum():.0f}",
            ]
        )
    print_table(
        ["", "Jets", "Emissions", "Sum of the 247 bins' differences from Rivet"],
        [["Rivet", f"{their_jets:,.0f}", f"{theirs.sum():,.0f}", ""], *rows],
    )

    published = Path(in_rivets_environment("rivet-config --datadir"), f"{ANALYSIS}.yoda.gz")
    totals = [read_density(source).emissions_per_jet()[0] for source in (output, published)]
    print(f"Emissions per jet: {totals[0]:.2f} in Pythia, {totals[1]:.2f} in ATLAS's data")
    sources = [f"Pythia 8={output}", f"ATLAS={published}"]
    pictures = {"ratio": ["ratio", *sources, "--max", "1.5"], "slice": ["slices", *sources[::-1], "--variable", "1.9"]}
    for name, arguments in pictures.items():
        options_of_plot = "--title=Charged particles, 13 TeV", f"--output={samples}/atlas_{name}.png"
        subprocess.run([*LUNDFRAME, "plot", *arguments, *options_of_plot], check=True)
