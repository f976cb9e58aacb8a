import os
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from distributed import Client, LocalCluster

import lundframe
from lundframe.run import dask, dask_client
from support import files
from support.analysis import assert_same_output


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    """A cluster of the user's own: worker processes that talk over TCP, and run in another folder."""
    folder = tmp_path_factory.mktemp("cluster")
    local = {"dashboard_address": "127.0.0.1:0", "dashboard": False}
    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", local_directory=str(folder), scheduler_kwargs=local
        ) as started,
        Client(started, set_as_default=False) as client,
    ):
        yield client


@pytest.mark.parametrize("way", [["--threads", "2"], ["--executor", "dask", "--workers", "2"]], ids=["threads", "dask"])
def test_the_output_is_that_of_one_thread(analysis, command, tmp_path, way):
    done = command("run", *analysis.arguments, *way, "--output", tmp_path / "out.root", folder=analysis.folder)
    assert [line for line in done.stderr.splitlines() if "%" not in line] == []  # a slow machine shows progress
    assert_same_output("out.root", analysis.expected)
    assert os.listdir() == ["out.root"]


def test_a_running_cluster(analysis, command, client, tmp_path):
    client.write_scheduler_file("scheduler.json")
    places = ["--scheduler", tmp_path / "scheduler.json", "--output", tmp_path / "out.root"]
    command("run", *analysis.arguments, *places, folder=analysis.folder)
    assert_same_output("out.root", analysis.expected)

    def leftovers(dask_worker):
        return [*{"ROOT", "lundframe"} & set(sys.modules), *psutil.Process().children(), *dask_worker.data]

    assert list(client.run(leftovers).values()) == [[], []]


def test_a_worker_that_is_killed_within_a_task(client, jets, lund, monkeypatch):
    """An expression kills the worker that first reaches entry 70, and the task's and the slice's process with it."""
    files.sample("in.root", jets)
    monkeypatch.setattr(dask, "_MOST_EVENTS_PER_TASK", 40)
    before = set(client.run(os.getpid).values())
    script = Path("kill.sh").absolute()
    script.write_text(
        f"mkdir {script}.done || exit 0\n"
        'parent() { cut -d " " -f 4 /proc/$1/stat; }\n'
        "task=$(parent $PPID); kill -9 $(parent $task) $task $PPID\n"
    )
    fatal = lundframe.Filter("Fatal", f'Input_entry != 70 || std::system("exec sh {script} 2>/dev/null") >= 0')
    summary = lundframe.Job(chain=[fatal, lund], inputs="in.root", output="out.root", scheduler=client).run()

    client.wait_for_workers(2)
    assert len(before - set(client.run(os.getpid).values())) == 1
    assert lundframe.read("out.root").Input.entry.tolist() == list(range(len(jets)))
    assert summary.counts["Input.entries"] == len(jets)
    lundframe.Job(chain=[fatal, lund], inputs="in.root", output="local.root").run()
    assert_same_output("out.root", "local.root")


def test_a_bad_input_fails_the_job_as_it_does_a_local_one(client, jets, fails):
    files.sample("good.root", jets)
    Path("cut.root").write_bytes(Path("good.root").read_bytes()[:-2000])
    arguments = ["run", "lund", "--input", "good.root", "cut.root"]
    assert fails(*arguments, "--scheduler", client.scheduler.address, status=3) == fails(*arguments, status=3)
    assert sorted(os.listdir()) == ["cut.root", "good.root"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--scheduler", ""], "address is empty"),
        (["--scheduler", "gone.json"], "the scheduler file gone.json does not exist"),
        (["--workers", "2"], 'only the executor "dask"'),
        (["--executor", "dask", "--workers", "0"], "workers is 0"),
    ],
)
def test_mistakes(fails, arguments, message):
    assert message in fails("run", "lund", *arguments)


def test_nobody_else_can_reach_the_cluster_that_it_starts():
    def listening():
        return {link.laddr for link in psutil.Process().net_connections() if link.status == psutil.CONN_LISTEN}

    before = listening()
    with dask_client.connected(None, 2) as own:
        assert len(own.nthreads()) == 2
        assert listening() == before


def test_apply_on_a_distributed_frame(client, analysis):
    code = """
import sys, ROOT, distributed
from lundframe import options
chain = {component.name: component for component in options.load(options.find("job.py")).components()}
client = distributed.Client(sys.argv[1])
frame = ROOT.RDataFrame("Events", sys.argv[2], executor=client, npartitions=3).Filter("event % 7 != 0")
frame = chain["WTag"].apply(chain["Scaled"].apply(frame)).Define("score", "Sum(ROOT::RVecD(WTag_score))")
sums = [frame.Sum(column) for column in ("score", "Scaled_emissions")]
print("\\n", *(result.GetValue() for result in sums))
"""
    arguments = [sys.executable, "-c", code, client.scheduler.address, analysis.inputs[2]]
    score, emissions = map(float, subprocess.check_output(arguments, cwd=analysis.folder).split()[-2:])
    events = lundframe.read(analysis.expected)
    events = events[events.Input.file == events.Input.file[-1]]
    assert emissions == sum(events.Scaled.emissions.tolist()) > 0
    assert score == pytest.approx(sum(map(sum, events.WTag.score.tolist())), rel=1e-9)
