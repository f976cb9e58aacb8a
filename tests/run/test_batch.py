import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

import lundframe
from lundframe.backend import cores
from lundframe.files import output
from lundframe.run import preparation
from lundframe.run.batch import limits
from lundframe.run.batch.slurm import Slurm
from lundframe.run.batch.submission import Request, Submission
from lundframe.run.batch.systems import as_ranges
from lundframe.run.process import in_fresh_process
from support import files, slurm
from support.analysis import ODD, assert_same_output, sample_branches


def run_as_htcondor_would(folder, number, scratch):
    """With only the files that the submit file names, in an empty folder and an empty environment."""
    described = dict(re.findall(r"^(\w+) = (.*)$", (folder / "htcondor.sub").read_text(), re.MULTILINE))
    (sandbox := scratch / f"sandbox{number}").mkdir()
    for name in [described["executable"], *described["transfer_input_files"].split(", ")]:
        shutil.copy(folder / name, sandbox)
    arguments = [sandbox / described["executable"], described["arguments"].replace("$(job)", f"{number:05}")]
    subprocess.run(arguments, cwd=sandbox, env={}, check=True)
    fetched = described["transfer_output_files"]
    shutil.copytree(sandbox / fetched, folder / fetched, dirs_exist_ok=True)


@pytest.fixture(scope="module")
def finished(analysis, command, tmp_path_factory):
    """Four jobs: they share three files, of which one is empty."""
    scratch = tmp_path_factory.mktemp("htcondor")
    places = ["--folder", folder := scratch / ODD, "--time", "1h30m", "--directive", "+Flavour = 7"]
    options = ["--batch", "htcondor", "--jobs", "4", "--no-submit", *places]
    command("submit", *analysis.arguments, *options, folder=analysis.folder)
    with analysis.hidden():
        for number in (3, 1, 0, 2):
            run_as_htcondor_would(folder, number, scratch)
    assert not list(scratch.rglob("pwned"))
    return folder


@pytest.fixture
def jobs(finished):
    return shutil.copytree(finished, Path("jobs"))


@pytest.fixture
def htcondor(tmp_path, monkeypatch):
    """Stands in for the commands that need HTCondor's daemons. Returns the file that condor_q prints."""
    (programs := tmp_path / "bin").mkdir()
    for name, line in {
        "condor_q": f"cat {programs}/queue",
        "condor_submit": f'cp "$1" {programs}/submitted',
        "condor_rm": f'echo "$2" >{programs}/removed',
    }.items():
        (programs / name).write_text(f"#!/bin/sh\n{line}\n")
        (programs / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{programs}:{os.environ['PATH']}")
    return programs / "queue"


def test_merged_jobs_are_one_job(finished, analysis, command):
    assert command("status", finished).stdout.startswith("done          4  0-3\n")
    assert "Wrote 129 events" in command("merge", finished, "--output", "merged.root", "--expect", "3").stdout
    assert_same_output("merged.root", analysis.expected)
    command("merge", *sorted(finished.glob("output/*.root"), reverse=True), "--output", "loose.root")
    assert_same_output("loose.root", analysis.expected)


@pytest.mark.skipif(not shutil.which("condor_submit"), reason="HTCondor's tools are not installed")
def test_htcondor_accepts_the_submit_file(finished, tmp_path):
    arguments = ["condor_submit", "-dry-run", tmp_path / "ads", "htcondor.sub"]
    subprocess.run(arguments, cwd=finished, env=os.environ | {"CONDOR_CONFIG": "ONLY_ENV"}, check=True)
    ads = Path("ads").read_text()
    assert re.findall(r'^(?:Args|Arguments)="(.*)"', ads, re.MULTILINE) == ["00000", "00001", "00002", "00003"]
    assert f'\nIwd="{finished}"\n' in ads
    assert {"RequestCpus=1", "Flavour=7", 'TransferInput="job.pyz,run.sh"'} <= set(ads.splitlines())
    assert {"RequestMemory=2000", "MaxRuntime=5400", "AllowedExecuteDuration=5400"} <= set(ads.splitlines())
    assert 'SubmitEventNotes="lundframe job 00003"' in ads


def test_only_what_is_neither_done_nor_in_the_queue_is_resubmitted(jobs, htcondor, command, fails):
    (jobs / "output/00000.root").unlink()
    (jobs / "output/00001.json").unlink()
    os.truncate(jobs / "output/00003.root", 1000)
    assert "not known which jobs are still in the queue" in fails("resubmit", status=1)
    assert "these jobs are not done: 0-1,3" in fails("merge")

    htcondor.write_text("00001 2\n00002 4\n")
    assert command("status").stdout.splitlines()[:5] == [
        "done          1  2",
        "running       1  1",
        "failed        1  3",
        "missing       1  0",
        "job 3: jobs/output/00003.root does not have the size that the job wrote",
    ]
    command("resubmit")
    assert htcondor.with_name("submitted").read_text().endswith("+Flavour = 7\nqueue job in (\n00000\n00003\n)\n")


def test_jobs_that_htcondor_has_killed_get_more_time_and_memory(jobs, htcondor, command):
    held, removed = "012 (7.{}.000) 2026-01-01 10:00:00 Job was held.", "009 (7.{}.000) 01/01 10:00:00 Job was aborted."
    events = [
        f"000 (7.{n}.000) 01/01 09:00:00 Job submitted from host: <a>\n    lundframe job {n:05}" for n in range(4)
    ]
    events += [
        removed.format(0) + "\n\tJob removed by SYSTEM_PERIODIC_REMOVE due to wall time exceeded allowed max.",
        held.format(1) + "\n\tJob has gone over cgroup memory limit of 2000 megabytes.\n\tCode 34 Subcode 102",
        held.format(2) + "\n\tTransfer output files failure: /memory/full\n\tCode 12 Subcode 28",
        held.format(3) + "\n\tThe job exceeded allowed execute duration of 01:30:00\n\tCode 47 Subcode 0",
        "000 (8.0.000) 01/01 11:00:00 Job submitted from host: <a>\n    lundframe job 00003",
    ]
    (jobs / "logs/htcondor.log").write_text("".join(f"{event}\n...\n" for event in events))
    shutil.rmtree(jobs / "output")
    htcondor.write_text("00001 5\n00002 5\n")
    assert command("status").stdout.splitlines() == [
        "held          1  2",
        "failed        2  0-1",
        "missing       1  3",
        "job 0: the batch system killed it at its limit of time, 90m",
        "job 1: the batch system killed it at its limit of memory, 2000MB",
        "The logs are in jobs/logs. Next: lundframe resubmit jobs --memory 4000MB --time 3h",
    ]
    command("resubmit", "--memory=4GB", "--directive", '+JobFlavour = "workday"', "--chunk=2")
    assert htcondor.with_name("removed").read_text().endswith('stringListMember(LundframeJob, "00001")\n')
    assert (jobs / "htcondor.sub").read_text().endswith("queue job in (\n00000\n00001\n)\n")
    last = htcondor.with_name("submitted").read_text()
    assert last.endswith('request_memory = 4096\n+JobFlavour = "workday"\nqueue job in (\n00003\n)\n')


def test_a_new_limit_and_a_directive_each_replace_the_other(tmp_path):
    def asked(submission):
        [words] = submission.batch_system.write([0])
        return [*(tmp_path / "slurm.sh").read_text().splitlines()[1].split()[5:], *words[4:-2]]

    first = Submission(tmp_path, "slurm", 1, 2, "", (), "mine").with_request(Request(["-t 5 -p short"]))
    assert asked(first) == ["--mem-per-cpu=2000", "-t", "5", "-p", "short"]
    second = first.with_request(Request(time="2h", memory="5000"))
    assert asked(second) == ["--mem-per-cpu=2500", "--time=120", "-p", "short"]
    assert asked(second.with_request(Request(["--mem=1G"]))) == ["--time=120", "--mem=1G"]

    first.save()
    (tmp_path / "logs/00000.log").write_text("slurmstepd: error: *** JOB 1 ON a CANCELLED AT b DUE TO TIME LIMIT ***\n")
    assert first.batch_system.kills([0, 1]) == {0: "time"}


def test_the_ways_to_write_limits():
    times = {"90m": 90, "1.5 hours": 90, "1h 30min": 90, "1:30:00": 90, "2-00:00:01": 2881, "2D": 2880, "120s": 2}
    assert {text: limits.minutes_in(text) for text in times} == times
    sizes = {"3000": 3000, "3000 MB": 3000, "4G": 4096, "1.5GiB": 1536}
    assert {text: limits.megabytes_in(text) for text in sizes} == sizes


def test_a_job_replaces_its_damaged_output(jobs, command):
    os.truncate(jobs / "output/00003.root", 1000)
    subprocess.run(["./run.sh", "--part", "3"], cwd=jobs, check=True)
    assert command("status").stdout.startswith("done          4  0-3\n")


def test_merge_refuses_gaps_duplicates_and_changes(jobs, fails):
    first, *others = sorted(jobs.glob("output/*.root"))
    assert "these jobs are missing: 0" in fails("merge", *others, "--output", "all.root")
    shutil.copy(first, "again.root")
    assert "job 0 is there twice" in fails("merge", first, *others, "again.root", "--output", "all.root")
    assert "also an input" in fails("merge", "--output", first)
    assert "not the output of a job" in fails("merge", files.SAMPLE, "--output", "all.root", status=3)
    with first.open("r+b") as file:
        file.seek(2000)
        file.write(b"changed")
    assert "has changed since" in fails("merge", "--output", "all.root", status=3)
    assert sorted(os.listdir()) == ["again.root", "jobs"]


def test_the_outputs_of_separate_jobs(jets, lund, fails, command):
    for name, entries in {"a": jets[:50], "b": jets[50:]}.items():
        files.sample(f"{name}.root", entries)
        lundframe.Job(chain=[lund], inputs=f"{name}.root", output=f"{name}.out.root").run()
    lundframe.Job(chain=[lund], inputs=["b.root", "a.root"], output="both.root").run()
    command("merge", "b.out.root,a.out.root", "--output", "merged.root", "--expect", "2")
    assert_same_output("merged.root", "both.root")
    assert "read 1 input(s). To check" in command("merge", "a.out.root", "--output", "part.root").stdout

    merge = ["merge", "--output", "wrong.root", "a.out.root"]
    shutil.copy("b.root", "data.root")
    assert "is a ROOT file that is not the output of a job" in fails("merge", "a.out.root", "--output", "data.root")
    assert "have read 1 inputs, but 2 are expected" in fails(*merge, "--expect", "2")
    assert "a.root is there twice" in fails(*merge, "both.root")
    lund.kt_min = 2
    lundframe.Job(chain=[lund], inputs="b.root", output="other.root").run()
    assert re.search(r"Lund.kt_min is 0.0 in .*a.out.root, but 2.0 in .*other.root", fails(*merge, "other.root"))
    command(*merge, "other.root", "--may-differ", "Lund.kt_min")


@pytest.mark.parametrize("kind", ["ttree", "rntuple"])
def test_more_files_than_are_merged_at_once(jets, lund, run, monkeypatch, kind):
    monkeypatch.setattr(output, "_FILES_MERGED_AT_ONCE", 2)
    inputs = [f"{size}.root" for size in range(1, 6)]
    for size, name in enumerate(inputs, 1):
        files.sample(name, jets[:size])
    assert run(lund, inputs=inputs, format=kind).Input.entry.tolist() == [n for size in range(6) for n in range(size)]


def test_the_first_file_with_jets_decides_the_reading(jets, lund):
    """Only jets can show which of this layout's readings is right."""
    files.write_tree("empty.root", {"nothing": np.zeros(0)})
    for name, entries in {"none.root": jets[:3, :0], "some.root": jets[:20]}.items():
        files.cms(name, entries, "PFCands", "JetPFCands")
    paths = ["empty.root", *["none.root"] * 4, *["some.root"] * 16, "never opened.root"]
    job = lundframe.Job(chain=[lund])
    assert in_fresh_process(preparation.find_reference, job, paths[:2]).readings == {"LundJet": None}
    assert in_fresh_process(preparation.find_reference, job, paths).readings == {"LundJet": 0}


def test_the_total_is_reviewed_as_it_is_merged(jets, command, fails):
    files.write_tree("zero.root", sample_branches(slice(8)) | {"zero": np.zeros(8)})
    Path("job.py").write_text("import lundframe as lf\njob = lf.Job(chain=[lf.Jets('LundJet')], weight='zero')")
    command("submit", "job.py", "--input", "zero.root", "--batch=slurm", "--no-submit")
    subprocess.run(["./run.sh", "--part", "0"], cwd="jobs", check=True)
    assert "is 0 in every event" in fails("merge")
    assert not Path("lund.root").exists()


@pytest.mark.skipif(not slurm.can_start(), reason="starting Slurm takes its daemons and root")
def test_slurm(jets, command, monkeypatch):
    inputs = ["a.root", "b.root", "c.root"]
    for part, name in enumerate(inputs):
        files.sample(name, jets[part::3])
    command("run", "tag_w", "--input", *inputs, "--output", "local.root")

    def states():
        return command("status", ODD).stdout

    def ended():
        slurm.wait_until(lambda: not subprocess.check_output(["squeue", "--noheader"]))

    with slurm.running() as configuration:
        monkeypatch.setenv("SLURM_CONF", configuration)
        command(
            "submit", "tag_w", "--input", *inputs, "--batch=slurm", "--jobs=3", "--folder", ODD, "--directive=--hold"
        )
        assert states() == "queued        3  0-2\n"
        assert command("resubmit", ODD).stdout == "No job has failed or is missing.\n"

        os.rename("b.root", "elsewhere.root")
        first, second, third = sorted(subprocess.check_output(["squeue", "-h", "--array", "--format=%i"]).split())
        subprocess.run(["scancel", third], check=True)
        subprocess.run(["scontrol", "release", first, second], check=True)
        ended()
        assert states().startswith("done          1  0\nfailed        1  1\nmissing       1  2\njob 1: the input")
        assert "b.root does not exist" in Path(ODD, "logs/00001.log").read_text()

        os.rename("elsewhere.root", "b.root")
        done = Path(ODD, "output/00000.root").stat()
        command("resubmit", ODD, "--directive=--mem=50")
        ended()
        assert "jobs 1-2: the batch system killed it at its limit of memory\n" in states()
        assert "2 jobs (1-2)" in command("resubmit", ODD, "--time=5m", "--memory=3GB").stdout
        ended()
    assert Path(ODD, "output/00000.root").stat().st_mtime_ns == done.st_mtime_ns
    command("merge", ODD)
    assert_same_output("tagged.root", "local.root")
    assert not list(Path().rglob("pwned"))


def test_slurm_arrays_stay_below_the_default_limit(tmp_path):
    commands = Slurm(tmp_path, "mine", 1, []).write([*range(998, 1003), 12_345])
    assert [words[2:] for words in commands] == [
        ["--array=998-999", f"--output={tmp_path}/logs/00%3a.log", "slurm.sh", "0"],
        ["--array=0-2", f"--output={tmp_path}/logs/01%3a.log", "slurm.sh", "1"],
        ["--array=345", f"--output={tmp_path}/logs/12%3a.log", "slurm.sh", "12"],
    ]
    commands = Slurm(tmp_path, "mine", 1, [], chunk=60, array_size=100).write(range(200, 290))
    assert [words[2:4] for words in commands] == [
        [f"--array={indices}", f"--output={tmp_path}/logs/002%2a.log"] for indices in ("0-59", "60-89")
    ]
    assert as_ranges([0, 1, 2, 4, 6, 7]) == "0-2,4,6-7"


@pytest.mark.parametrize(
    "variables",
    [{"SLURM_CPUS_ON_NODE": "1"}, {"ATHENA_CORE_NUMBER": "1"}, {"_CONDOR_SCRATCH_DIR": ".", "OMP_NUM_THREADS": "1"}],
)
def test_the_cores_that_a_batch_system_states(monkeypatch, variables):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(64)))
    monkeypatch.setattr(os, "environ", variables)
    assert cores.given() == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--jobs", "0"], "makes 0 jobs"),
        (["--jobs", "1000000000"], "from 1 to 100,000"),
        (["--files-per-job", "0"], "must be at least 1"),
        (["--folder", "."], "exists already"),
        (["--directive", "a = 1\nqueue"], "each --directive is one line"),
        (["--directive", "Arguments = 3"], "changes what lundframe runs"),
        (["--time", "1:30"], "--time is '1:30', but must be like 90m"),
        (["--time", "8"], "--time is '8', but must be like 90m"),
        (["--memory", "4"], "--memory is '4', but must be like 3000MB"),
        (["--memory", "4GB", "--directive", "RequestMemory = 3000"], "both set the memory"),
        (["--chunk", "0"], "--chunk is 0"),
        (["--set", "LundJet.mass=Particle_m"], 'there is no column "Particle_m"'),
    ],
)
def test_a_mistake_leaves_no_folder(fails, arguments, message):
    assert message in fails("submit", "lund", "--batch=htcondor", "--no-submit", *arguments)
    assert os.listdir() == []


def test_folders_that_are_no_submission_of_this_version(jobs, fails):
    assert "not the folder of a submission" in fails("status", "jobs/logs")
    values = json.loads((jobs / "submission.json").read_text())
    (jobs / "submission.json").write_text(json.dumps(values | {"format_version": 3}))
    assert "has format version 3" in fails("status", status=3)
