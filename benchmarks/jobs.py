"""Whole commands: start-up, each further jet, memory and threads."""

from __future__ import annotations

import re
import sys
import tempfile
from pathlib import Path

import awkward as ak

from benchmarks.common import HERE, LUNDFRAME, Cost, best_of_three, dijets, judged, print_table, repeated
from support import files


def _loop_seconds(cost: Cost) -> float:
    return float(re.findall(r"the loop took ([\d.]+) s", cost.printed)[0])


def main(samples: Path) -> None:
    with tempfile.TemporaryDirectory(dir=samples) as name:
        folder = Path(name)
        jets = files.simulated(dijets(samples))
        jets = jets[ak.num(jets) > 0]
        files.sample(folder / "tiny.root", jets[:10])
        files.sample(folder / "one.root", jets)
        tiny, small, large = folder / "tiny.root", repeated(folder / "one.root", 5), repeated(folder / "one.root", 50)
        count = 50 * int(ak.sum(ak.num(jets)))

        def ours(options: str, path: Path, threads: int = 1) -> Cost:
            return best_of_three(
                *LUNDFRAME,
                "run",
                f"options/{options}.py",
                "--input",
                path,
                "--output",
                folder / "out.root",
                "--threads",
                str(threads),
            )

        def peer(path: Path) -> Cost:
            return best_of_three(
                sys.executable, HERE / "handwritten.py", "simulated", "Events", folder / "out.root", path
            )

        costs = {
            "hand-written, with LundGenerator": [peer(path) for path in (tiny, small, large)],
            "options/lund.py": [ours("lund", path) for path in (tiny, small, large)],
            "options/tag_w.py": [ours("tag_w", path) for path in (tiny, small, large)],
        }
        further = {job: 1e6 * (cost[2].seconds - cost[0].seconds) / count for job, cost in costs.items()}
        print_table(
            ["Job", "10 entries, s", "Each further jet, µs", f"MB, {count // 10:,} jets", f"MB, {count:,} jets"],
            (
                [job, f"{c[0].seconds:.2f}", f"{further[job]:.1f}", f"{c[1].megabytes:.0f}", f"{c[2].megabytes:.0f}"]
                for job, c in costs.items()
            ),
        )
        peer_cost, our_cost, _ = further.values()
        print(f"Each further jet, hand-written over options/lund.py: {judged(peer_cost / our_cost, 3)}\n")
        for options in ("lund", "tag_w"):
            one, two = costs[f"options/{options}.py"][2], ours(options, large, threads=2)
            in_loop = judged(_loop_seconds(one) / _loop_seconds(two), 1.7)
            print(f"Two threads over one, options/{options}.py: {in_loop} in the loop,", end=" ")
            print(f"{one.seconds / two.seconds:.2f} for the command\n")
