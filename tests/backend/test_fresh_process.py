"""A job from a notebook or a script does not depend on what that process has done before."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import lundframe
from lundframe import ConfigurationError, Define, Jets, Job
from lundframe.backend import interpreter
from support import files

HEADER = """
#include "factor.h"
struct Edited {{
  struct Config {{ double {name} = 1; }};
  template <class Schema> static void describe(Schema& s) {{
    s.property("{name}", &Config::{name}, "A number.");
    s.output("value", [](double value) {{ return value; }}, "The number of jets, scaled.");
  }}
  explicit Edited(Config) {{}}
  double operator()(const lundframe::Jets& jets) const {{ return {scale} * factor * jets.size(); }}
}};
"""


def write_header(scale, name="first", factor=1):
    Path("Edited.h").write_text(HEADER.format(scale=scale, name=name))
    Path("factor.h").write_text(f"constexpr double factor = {factor};")


def test_an_edited_header_runs_as_it_is_now(run, jets):
    files.sample("in.root", jets[:5])
    reader = Jets("LundJet")

    def scale_and_digest(algorithm):
        events = run(algorithm("Mine", reader), inputs="in.root")
        [job] = lundframe.read_metadata("out.root").jobs
        return sum(events.Mine.value.tolist()) / sum(map(len, events.LundJet.tolist())), job["files"]["Edited.h"]

    write_header(2)
    first = lundframe.load_algorithm("Edited.h")
    write_header("this does not compile")
    with pytest.raises(ConfigurationError, match=r"Edited\.h does not compile"):
        lundframe.load_algorithm("Edited.h")
    write_header(2, name="second", factor=5)
    second = lundframe.load_algorithm("Edited.h")
    assert list(second.properties) == ["second"]
    (new_scale, new_digest), (old_scale, old_digest) = scale_and_digest(second), scale_and_digest(first)
    assert (old_scale, new_scale) == (2, 10)
    assert old_digest != new_digest

    frame = interpreter.root().RDataFrame("Events", "in.root")
    assert second("Mine", reader).apply(frame).Sum("Mine_value").GetValue() == 10 * sum(map(len, jets[:5]))
    with pytest.raises(ConfigurationError, match="has changed since this process compiled it"):
        first("Mine", reader).apply(frame)


SCRIPT = """
import multiprocessing, sys, ROOT, lundframe as lf

def jets_in(path, *more):
    job = lf.Job(chain=[lf.Jets("LundJet"), *more], inputs=path, output=f"out_{path}")
    return int(job.run().counts["LundJet.jets"])

if __name__ == "__main__":
    with multiprocessing.get_context("fork").Pool(1) as pool:
        print(pool.map(jets_in, ["eflow.root"])[0])
    ROOT.EnableImplicitMT(2)
    ROOT.RDataFrame("Delphes", sys.argv[1]).Sum("FatJet.PT").GetValue()
    print(jets_in("eflow.root"))

    ROOT.gInterpreter.ProcessLine("int limit = 0;")
    ROOT.limit = 2
    print(jets_in("flat.root", lf.Filter("Own", "LundJet_pt.size() < limit")), len(lf.read("out_flat.root")))
    assert ROOT.IsImplicitMTEnabled()
"""


def test_what_a_script_has_done_to_root_does_not_reach_its_jobs(jets):
    for name, layout in {"eflow": "delphes_eflow", "other": "delphes_candidates", "flat": "simulated"}.items():
        files.WRITERS[layout](f"{name}.root", jets[:30])
    Path("script.py").write_text(SCRIPT)
    sizes = [len(event) for event in jets[:30]]
    printed = subprocess.check_output([sys.executable, "script.py", "other.root"], text=True).split()
    assert list(map(int, printed)) == [sum(sizes)] * 3 + [sum(size < 2 for size in sizes)]


def test_a_script_that_is_stopped_leaves_no_hidden_folder():
    code = (
        "import lundframe as lf;"
        "lf.Job(chain=[lf.Define('x', 'gSystem->Sleep(Input_entry > 500 ? 1000 : 0); return 1;')]).run()"
    )
    process = subprocess.Popen([sys.executable, "-c", code], stderr=subprocess.PIPE)
    while not list(Path().glob(".*/*")):
        assert process.poll() is None
        time.sleep(0.05)
    process.terminate()
    # The pipe closes only when the server and the job's processes have ended too.
    assert process.communicate(timeout=60)[1] == b""
    assert process.returncode == -signal.SIGTERM
    deadline = time.monotonic() + 30
    while os.listdir() and time.monotonic() < deadline:
        time.sleep(0.05)
    assert os.listdir() == []


def test_a_job_sees_the_callers_folder_variables_and_streams(monkeypatch, capfd):
    monkeypatch.setenv("GREETING", "hello")
    greeting = Define("x", 'if (Input_entry == 0) std::cerr << std::getenv("GREETING"); return 1;')
    assert Job(chain=[greeting]).run().output == Path("lund.root").resolve()
    assert capfd.readouterr().err == "hello"
