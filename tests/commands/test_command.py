import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest
import uproot

import lundframe
from lundframe import options, progress
from lundframe.commands import sources
from lundframe.installation import OPTIONS

WHOLE_EVENT_JOBS = ("alice.py", "atlas.py", "cms.py", "cms_r08.py")


@pytest.mark.parametrize("name", WHOLE_EVENT_JOBS)
def test_the_sample_has_no_whole_events_for_a_preset(fails, name):
    assert "no particle outside the stored jets" in fails("run", f"options/{name}")


def test_reweighting_asks_for_its_ratio(fails):
    assert "ratio is not set" in fails("run", "options/reweight.py")


@pytest.mark.parametrize(
    "name", sorted({path.name for path in OPTIONS.glob("*.py")} - {*WHOLE_EVENT_JOBS, "reweight.py"})
)
def test_every_option_file_runs_on_the_sample(command, name):
    done = command("run", f"options/{name}", "--output", "out.root")
    counts = lundframe.read_metadata("out.root").counts
    assert counts["Input.entries"] == 915
    assert counts["Output.entries"] > 0
    assert done.stdout.startswith("Cut flow")
    assert done.stderr == ""
    with uproot.open("out.root") as file:
        assert ("Wrote the sums of" in done.stdout) == ("lund" not in file)


def test_the_public_branch_names(command):
    command("run", "options/tag_w.py")
    with uproot.open("tagged.root") as file:
        names = set(file["lund"].keys())
    assert {f"LundJet_{name}" for name in ("pt", "eta", "phi", "mass", "status")} <= names
    assert {name for name in names if name.startswith("Lund_")} == {
        f"Lund_{name}" for name in ("jetIdx", "delta", "kt", "z", "kappa", "psi", "mass")
    }
    assert "WTag_score" in names


def test_a_dry_run_shows_the_settings_and_writes_nothing(command):
    shown = command("run", "options/spra.py", "--set", "Spra.variant=charged", "--dry-run").stdout
    assert "variant='charged'" in shown
    assert "Lund_kt" in shown
    assert os.listdir() == []


@pytest.mark.parametrize(
    ("setting", "value"),
    [
        ("Lund.kt_min=1", 1.0),
        ("Lund.kt_min = 1e-1", 0.1),
        ("Lund.delta_max=inf", float("inf")),
        ("Lund.prongs=True", True),
        ("Lund.prongs=no", False),
        ("Lund.planes='all'", "all"),
        ("Train.pt_edges=[100, 200.5]", [100, 200.5]),
        ("Train.pt_edges=100,200", [100, 200]),
        ("LundJet.weight=", []),
        ("LundJet.pt=a,b", ["a", "b"]),
    ],
)
def test_settings_as_people_type_them(setting, value):
    job = options.load(OPTIONS / "train_likelihood.py")
    options.apply_settings(job, [setting])
    name, _, key = setting.partition("=")[0].strip().partition(".")
    assert getattr(next(c for c in job.components() if c.name == name), key) == value


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--set", "Lund.kt_min=-1"], 'LundDeclusterer "Lund": kt_min is -1, but must be at least 0 (GeV)'),
        (["--set", "Lund.kt_min=nan"], "kt_min is nan, but must be a number"),
        (["--set", "Lund.kt_min=hard"], "kt_min is 'hard', but must be a number"),
        (["--set", "Lund.ktmin=1"], 'it has no property "ktmin"; did you mean "kt_min"?'),
        (["--set", "Lnd.kt_min=1"], 'the chain has no "Lnd"; did you mean "Lund"?'),
        (["--set", "kt_min=1"], "write it as Name.property=value"),
        (["--set", "Spra.variant=spra3"], 'variant is "spra3", but must be one of "spra1", "spra2", "charged"'),
        (["--set", "Lund.delta_min=2", "--set", "Lund.delta_max=1"], "delta_min is 2, but must be below delta_max"),
        (["--set", "LundJet.collection=Fat"], 'no collection "Fat" with constituents; choose from Jet,'),
        (["--set", "LundJet.mass=Particle_m"], 'there is no column "Particle_m"'),
        (["--set", "LundJet.jet_index=Particle_charge"], "only one of jet_index, counts"),
        (["--set", 'WTag.model="); exit(7); ("'], "neither a file nor"),
        (["--copy", "Jet_pT"], 'copy holds "Jet_pT", which matches no branch'),
        (["--threads", "0"], "threads is 0"),
        (["--tree", "Event"], 'no tree "Event"; did you mean "Events"?'),
        (["--bogus"], "unrecognized arguments: --bogus"),
    ],
)
def test_mistakes_on_the_command_line(fails, arguments, message):
    assert message in fails("run", "options/tag_w.py", *arguments)
    assert os.listdir() == []


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("job = Job(chain=[jets", "SyntaxError"),
        (
            "job = Job(chain=[LundDeclusterer('Lund', jets, kt_mn=1)])",
            'job.py, line 3: LundDeclusterer "Lund": it has no property "kt_mn"',
        ),
        ("job = Job(chain=[LundDeclusterer('Lund', jets, kt_min='1')])", "kt_min is '1', but must be a number"),
        ("job = Job(chain=[LundDeclusterer('Lund')])", "it takes 1 input(s), but was given 0"),
        ("job = Job(chain=[LundDeclusterer(jets)])", "its name is Jets('LundJet')"),
        (
            "job = Job(chain=[ScoreFilter('Cut', jets)])",
            'its input "LundJet" gives lundframe::Jets, but it needs score',
        ),
        ("job = Job(chain=[ScoreFilter('Cut', 'event')])", 'the column "event" is a ULong64_t'),
        ("job = Job(chain=[jets, Jets('LundJet')])", "has the same name as"),
        ("job = Job(chain=[Jets('Jet')])", 'there is already a column "Jet_pt"'),
        ("job = Job(chain=[jets, Define('x', 'Lund_kt + 1')])", "Define \"x\": use of undeclared identifier 'Lund_kt'"),
        ("job = Job(chain=[jets, Filter('x', 'LundJet_pt > 5')])", 'Filter "x"'),
        ("job = Job(chain=[jets], ouput='a.root')", "line 3: TypeError"),
        ("job = Job(chain=[jets]); job.ouput = 'a.root'", "line 3: AttributeError"),
        ("from lundframe import Declusterer", "cannot import name 'Declusterer'"),
        ("job = Job(chain=None)", "the chain holds None"),
        ("job = Job(chain=[jets], weight=1.0)", "Job: weight has 1.0, but must be text"),
        ("job = Job(chain=[jets], weight='Jet_pt')", 'weight has "Jet_pt", which is an array'),
        ("job = Job(chain=[jets], inputs=['a.root', 1])", "Job: inputs has 1, but must be text"),
        ("job = Job(chain=[jets], output=None)", "Job: output has None, but must be text"),
        ("task = Job(chain=[jets])", "must set `job`"),
    ],
)
def test_mistakes_in_an_option_file(fails, line, message):
    Path("job.py").write_text(
        f"from lundframe import Define, Filter, Jets, Job, LundDeclusterer, ScoreFilter\n"
        f"jets = Jets('LundJet')\n{line}\n"
    )
    assert message in fails("run", "job.py", "--dry-run")


def test_a_missing_option_file(fails):
    assert 'did you mean "options/tag_w.py"?' in fails("run", "options/tagw.py")
    Path("my_tagger.py").touch()
    assert 'did you mean "my_tagger.py"?' in fails("run", "my_tager.py")


@pytest.mark.skipif(sys.version_info < (3, 12), reason="this Python makes no guess")
def test_a_misspelt_algorithm(fails):
    Path("job.py").write_text("from lundframe import LundDeclustrer")
    assert "Did you mean: 'LundDeclusterer'?" in fails("run", "job.py")


def test_files_of_the_wrong_kind(fails, run, lund):
    run(lund)
    assert "name ROOT files with --input" in fails("run", "out.root")
    assert "is the output of a job" in fails("inspect", "out.root")
    assert "jobs is not the folder of a submission" in fails("merge")


def test_every_kind_of_component_is_listed_and_described(command):
    assert {"Jets", "Histograms", "Responses", "Spra"} <= {*command("list").stdout.split()}
    assert "| pt_edges " in command("describe", "Histograms").stdout


def test_list_and_help_do_not_start_root():
    code = "import sys; from lundframe.commands.cli import main; main(['list']); assert 'ROOT' not in sys.modules"
    assert "LundDeclusterer          Reclusters each jet" in subprocess.check_output(
        [sys.executable, "-c", code], text=True
    )


def test_output_is_utf8_in_any_locale(command):
    assert "ln 1/Δ" in command("evaluate", "maps", "--help", LC_ALL="C", PYTHONCOERCECLOCALE="0", PYTHONUTF8="0").stdout


def test_a_star_imports_all_that_can_be_loaded(monkeypatch):
    def builtin(name):
        if name == "OnnxTagger":
            raise lundframe.LundframeError("a library is missing")
        return name

    exec("from lundframe import *", {})  # so that no module is first imported with the stand-in, and keeps it
    monkeypatch.setattr("lundframe.chain.algorithm.builtin", builtin)
    exec("from lundframe import *", names := {})
    assert {"Job", "Jets", "LundDeclusterer", "read", "InputError"} <= names.keys()
    assert not {"OnnxTagger", "import_module"} & names.keys()


def test_a_bar_on_a_terminal():
    reader, terminal = pty.openpty()
    subprocess.run(
        [sys.executable, "-m", "lundframe", "run", "options/lund.py"],
        stderr=terminal,
        stdout=subprocess.DEVNULL,
        check=True,
    )
    assert f"[{'#' * 30}] 100%  915 of 915 events" in os.read(reader, 10_000).decode()


def test_plain_lines_in_a_log(monkeypatch, capsys):
    monkeypatch.setattr(progress, "_LOG_INTERVAL", 0)
    with progress.Progress(2000, "entries") as shown:
        shown.update(500)
    assert capsys.readouterr().err == "25%  500 of 2,000 entries, 0:00:00 left\n"


def test_an_output_in_a_folder_with_a_dollar(command):
    os.mkdir("$(a) $b")
    command("run", "options/lund.py", "--output", "$(a) $b/out.root", "--threads", "2")
    assert len(lundframe.read("$(a) $b/out.root")) == 915


def test_the_working_folder_may_have_a_dollar_in_its_name(command, monkeypatch, tmp_path):
    (folder := tmp_path / "a$b").mkdir()
    monkeypatch.chdir(folder)
    command("run", "options/lund.py", "--output", "out.root")
    assert len(lundframe.read("out.root")) > 0


def test_labels_and_paths_may_hold_equals_signs_and_dots():
    Path("pt=500").mkdir()
    for name in ("pt=500/R0.4.root", "pt=500/R0.8.root", "table.yoda.gz"):
        Path(name).touch()
    given = ["pt=500/R0.4.root", "pt=500/R0.8.root", "R=1=table.yoda.gz", "table.yoda.gz", "All=pt=500/*.root"]
    assert sources.labelled([*given, "Process=pt=500/qcd", "Missing=none.root"]) == {
        "R0.4": "pt=500/R0.4.root",
        "R0.8": "pt=500/R0.8.root",
        "R=1": "table.yoda.gz",
        "table": "table.yoda.gz",
        "All": "pt=500/*.root",
        "Process": "pt=500/qcd",
        "Missing": "none.root",
    }
