"""The observables against FastJet contrib, both compiled; and all of options/observables.py against LundGenerator."""

from __future__ import annotations

import sys
import tempfile
from pathlib import Path

import awkward as ak

from benchmarks.common import HERE, LUNDFRAME, best_of_three, dijets, judged, print_table, repeated
from benchmarks.kernels import built, print_comparisons
from support import files

_CASES = {
    "mmdt": ("soft drop, β = 0", 5),
    "soft_drop": ("soft drop, β = 0.5", 5),
    "wta_kt": ("N-subjettiness, winner-take-all kt axes", 3),
    "kt": ("N-subjettiness, kt axes", 3),
    "one_pass": ("N-subjettiness, one-pass kt axes", 3),
    "d2_any": ("D2, β = 0.7", 10),
    "d2_one": ("D2, β = 1", 10),
    "d2_two": ("D2, β = 2", 50),
}


def main(samples: Path) -> None:
    print_comparisons(built("observables"), dijets(samples), _CASES)
    print_jobs(dijets(samples))


def print_jobs(sample: Path) -> None:
    with tempfile.TemporaryDirectory(dir=sample.parent) as name:
        jets = files.simulated(sample)
        jets = jets[ak.num(jets) > 0]
        tiny, one, output = (Path(name, f"{stem}.root") for stem in ("tiny", "one", "out"))
        files.sample(tiny, jets[:10])
        files.sample(one, jets)
        large, count = repeated(one, 15), 15 * int(ak.sum(ak.num(jets)))
        commands: dict[str, list[str | Path]] = {
            "hand-written, LundGenerator alone": [
                sys.executable,
                HERE / "handwritten.py",
                "simulated",
                "Events",
                output,
            ],
            "options/observables.py": [*LUNDFRAME, "run", "options/observables.py", "--output", output, "--input"],
        }
        seconds = {
            job: [best_of_three(*words, path).seconds for path in (tiny, large)] for job, words in commands.items()
        }
    further = {job: 1e6 * (end - start) / count for job, (start, end) in seconds.items()}
    print_table(
        ["Job", "10 entries, s", "Each further jet, µs"],
        ([job, f"{seconds[job][0]:.2f}", f"{further[job]:.1f}"] for job in commands),
    )
    theirs, ours = further.values()
    print(f"Each further jet, LundGenerator over options/observables.py: {judged(theirs / ours, 1)}\n")
