"""`scripts/benchmark`. Prints Markdown tables, and marks each figure that misses its target."""

import argparse
import platform
import re
import sys
from importlib import import_module
from pathlib import Path

SPEED = ("kernels", "finding", "observables", "taggers", "arrays", "jobs", "sparse", "start_up", "layouts", "formats")
WIDE = ("interfaces", "commands", "polynomials", "histograms")
SLOW = (
    "executors",
    "physics",
    "unfolding",
    "rivet",
    "rivet_jets",
    "quark_gluon",
    "backgrounds",
    "boosted",
    "reweighting",
    "paper",
)

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))  # for the files and the oracle of tests/support
parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
parser.add_argument(
    "names", nargs="*", metavar="NAME", help=f"any of {', '.join(SPEED)} (the default), {', '.join(WIDE + SLOW)}"
)
parser.add_argument("--samples", type=Path, default=Path("build/samples"), help="where simulated inputs are kept")
arguments = parser.parse_args()
if unknown := set(arguments.names) - {*SPEED, *WIDE, *SLOW}:
    parser.error(f"there is no benchmark {min(unknown)}")

processors = Path("/proc/cpuinfo").read_text() if sys.platform == "linux" else ""
print(*re.findall(r"model name\s*: (.*)", processors)[:1], platform.machine())
arguments.samples.mkdir(parents=True, exist_ok=True)
for name in arguments.names or SPEED:
    print(f"\n## {name}\n", flush=True)
    import_module(f"benchmarks.{name}").main(arguments.samples.resolve())
