"""The speed of LundReweighter, and its closure between two settings of Pythia's shower."""

from __future__ import annotations

import os
import shutil
import subprocess
import time
from pathlib import Path

import awkward as ak
import numpy as np
import uproot

import lundframe
from benchmarks.common import LUNDFRAME, job_command, judged, measure, print_table, repeated, simulated
from lundframe import Jets, Job, LundDeclusterer, LundReweighter, NSubjettiness, SoftDrop
from lundframe.reweighting import scale_factor

#: The method's reference program takes this long for one of the 1,200 jets, in µs.
_REFERENCE = 2200
_REPEATS = 100
_QUARKS = ("Quark_eta", "Quark_phi", "Quark_pdgId")
_JETS = ("--algorithm=antikt", "--radius=0.8", "--level=particle")
_OTHER_SHOWER = "--pythia=TimeShower:alphaSvalue=0.12"
_CUTS = ("0 <= Tau_tau32 < 0.4", "0 <= Tau_tau32 < 0.54", "0 <= Tau_tau32 < 0.54 && 105 < Groomed_mass < 210")
_TOPS = "Reweight_prongs >= 3"


def _job_seconds(source: Path, ratio: Path, output: Path) -> float:
    """The CPU time of a whole job, with its start."""
    options = output.with_suffix(".py")
    options.write_text(
        "from lundframe import Jets, Job, LundReweighter\n"
        f"job = Job(chain=[LundReweighter('Reweight', Jets('LundJet'), *{_QUARKS}, ratio={str(ratio)!r})])\n"
    )
    return measure(*job_command(options, source, output)).cpu_seconds


def _array_seconds(events: ak.Array, ratio: Path) -> float:
    particles = ak.zip({field: events[f"PFCand_{field}"] for field in ("pt", "eta", "phi", "mass")})
    step = LundReweighter("Reweight", Jets("LundJet"), *_QUARKS, ratio=ratio)
    start = time.process_time()
    lundframe.compute(particles[:, None], step, **{name: events[name] for name in _QUARKS})
    return time.process_time() - start


def speed(samples: Path, data: Path) -> None:
    """Each time is the difference between many copies of the jets and one, which leaves out reading the ratio."""
    ratio, few = data / "cms_lund_ratio_2018.root", samples / "reweighting_jets.root"
    shutil.copyfile(data.parent / "cases" / few.name, few)
    many, events = repeated(few, _REPEATS + 1), uproot.open(few)["Events"].arrays()
    copies = ak.to_packed(events[np.arange(len(events) * (_REPEATS + 1)) % len(events)])
    short, long = (
        min(_job_seconds(path, ratio, samples / "reweighted.root") for _ in range(2)) for path in (few, many)
    )
    first, again, *whole = (_array_seconds(each, ratio) for each in (events, events, copies, copies))
    before = time.process_time()
    scale_factor(samples / "reweighted.root", "LundJet_mass > 70", may_differ=["inputs"])
    normalising = (time.process_time() - before) / len(copies) * 1e6
    rows = []
    for name, start, seconds in (
        ("A job, with reading and writing", short, long - short),
        ("`compute` on arrays", first, min(whole) - again),
    ):
        cost = seconds / (_REPEATS * len(events)) * 1e6
        rows.append([name, f"{start:.1f}", f"{cost:.1f}", judged(_REFERENCE / cost, 100)])
    print_table(["All variations and 100 toys", "Start, s", "µs per jet", "Times the reference's speed"], rows)
    print(f"Reading that job's output, normalising it and finding a scale factor take {normalising:.0f} µs per jet.\n")


def closure(samples: Path) -> None:
    """The other shower stands for the data. Its top jets take no part in the ratio."""
    planes = []
    for seed, shower in ((192, [_OTHER_SHOWER]), (191, [])):
        source = simulated(samples, "ww", 20_000, seed, 350, *_JETS, *shower)
        planes.append(samples / f"planes_{seed}.root")
        measure(*job_command("reweight_planes", source, planes[-1]))
    ratio = samples / "ratio.root"
    subprocess.run(
        [*LUNDFRAME, "reweight", "ratio", planes[0], "--simulation", planes[1], "--output", ratio], check=True
    )

    jets = Jets("LundJet")
    chain = [
        LundReweighter("Reweight", jets, *_QUARKS, ratio=ratio),
        SoftDrop("Groomed", LundDeclusterer("Lund", jets), radius=0.8),
        NSubjettiness("Tau", jets, radius=0.8),
    ]
    monash, other = (
        Job(
            chain=chain,
            inputs=simulated(samples, "top", 10_000, seed, 600, *_JETS, *shower),
            output=samples / f"tops_{seed}.root",
        )
        .run()
        .output
        for seed, shower in ((193, []), (194, [_OTHER_SHOWER]))
    )
    rows = []
    for cut in _CUTS:
        found, target = scale_factor(monash, cut, select=_TOPS), scale_factor(other, cut, select=_TOPS).plain
        (down, up), plain, reweighted = found.uncertainty, found.plain, found.reweighted
        of_ratio = np.hypot(found.shifts["statistics"][1], found.shifts["pt extrapolation"][1])
        rows.append(
            [
                f"`{cut}`",
                *(f"{each.value:.3f} ± {each.error:.3f}" for each in (plain, reweighted, target)),
                f"{(reweighted.value - plain.value) / (target.value - plain.value):.0%}",
                f"± {of_ratio:.3f}",
                f"−{down:.3f} +{up:.3f}",
            ]
        )
    print(f"\n{found}\n")
    print_table(["Cut on top jets", "Monash", "Reweighted", "Other shower", "Gap closed", "Toys", "All sources"], rows)


def main(samples: Path) -> None:
    if folder := os.environ.get("LUNDFRAME_TEST_DATA"):
        speed(samples, Path(folder))
    else:
        print("The timing needs CMS's ratio, in the folder that LUNDFRAME_TEST_DATA names.\n")
    closure(samples)
