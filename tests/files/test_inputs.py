import os
import re
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import awkward as ak
import numpy as np
import psutil
import pytest
import uproot

import lundframe
from lundframe import ConfigurationError, InputError
from lundframe.files.inputs import resolve
from lundframe.files.opening import open_inputs
from support import files, foreign

NAMES = ["a.root", "with space.root", "with,comma.root"]


@pytest.fixture
def touched():
    Path("data").mkdir()
    for name in NAMES:
        Path("data", name).touch()
    return [str(Path("data", name).absolute()) for name in NAMES]


@pytest.mark.parametrize(
    "text",
    [
        "data/a.root\ndata/with space.root\ndata/with,comma.root",
        "\ufeffdata/a.root\r\n\r\n  data/with space.root\t\r\ndata/with,comma.root\r\n",
        "# my files\ndata/a.root  # the first\n\n#data/b.root\ndata/with*\n",
        "data/a.root, data/with space.root,\ndata/with,comma.root",
        "data/a.root,\ndata/with space.root,\ndata/with,comma.root,\n",
        '\'data/a.root\',\n"data/with space.root",\n"data/with,comma.root"',
        "file://$PWD/data/a.root\rdata/with space.root\r./data/../data/with,comma.root",
    ],
)
def test_lists_as_people_type_them(touched, text):
    Path("files.txt").write_bytes(text.replace("$PWD", os.getcwd()).encode())
    assert [os.path.normpath(path) for path in resolve(["files.txt"])] == touched


def test_names_in_a_list_are_first_looked_for_beside_it(touched):
    Path("a.root").touch()
    Path("data/files.list").write_text("a.root\ndata/with space.root\n")
    assert resolve(["data/files.list"]) == touched[:2]


def test_globs_commas_and_order(touched):
    assert resolve(["data/*.root"]) == touched
    assert resolve(["data/with space.root,data/a.root"]) == touched[1::-1]
    assert resolve(["root://host//a.root,root://host//b.root"]) == ["root://host//a.root", "root://host//b.root"]
    assert len(resolve(["https://host/get?file=1", "https://host/get?file=2"])) == 2


def test_a_list_that_includes_itself_by_another_path(touched):
    Path("data/files.txt").write_text("../data/files.txt")
    with pytest.raises(ConfigurationError, match="includes itself"):
        resolve(["data/files.txt"])


def test_a_file_twice_is_an_error(touched):
    os.symlink("data/a.root", "link.root")
    for names in (
        ["data/a.root", "data/*.root"],
        ["link.root", "data/a.root"],
        ["root://h//x/a.root", "root://h///x//a.root"],
    ):
        with pytest.raises(ConfigurationError, match=r"a\.root is listed twice"):
            resolve(names)


def test_what_is_not_there_is_named(touched):
    Path("empty.txt").write_text("# nothing\n")
    Path("wrong.txt").write_text("data/a.root\ndata/b.root\n")
    complaints = {
        "data/x*.root": r"data/x\*\.root matches no file",
        "b.root": "b.root does not exist",
        "data": "is a folder",
        "empty.txt": "names no files",
        "wrong.txt": r"data/b\.root \(listed in .*wrong\.txt\) does not exist",
        "": "empty name",
    }
    for name, complaint in complaints.items():
        with pytest.raises(InputError, match=complaint):
            resolve([name])


@pytest.mark.parametrize(
    "name",
    ["a b.root", "a#b.root", "what?.root", "[x].root", "$HOME.root", 'q"uote;.root', "a:b.root", "é.root", "a.root.1"],
)
def test_odd_names_stay_names(lund, jets, name):
    folder = Path(name + ".d").absolute()
    folder.mkdir()
    files.sample("plain.root", jets)
    shutil.move("plain.root", folder / name)
    output = folder / f"{name}.out.root"
    lundframe.Job(chain=[lund], inputs=[folder / name], output=output, threads=2).run()
    assert len(lundframe.read(output)) == len(jets)


@pytest.mark.parametrize("processes", [1, 2, 9])
def test_inputs_that_are_opened_in_parallel_keep_their_order(processes):
    paths = [str(files.write_tree(f"{size}.root", {"x": [0.0] * size})) for size in (3, 1, 5, 2, 4)]
    reported = []
    assert [file.entries for file in open_inputs(paths, "", processes, reported.append)] == [3, 1, 5, 2, 4]
    assert reported[-1] == 5


def test_files_of_different_layouts_are_an_error(run, lund, jets):
    files.sample("a.root", jets)
    files.WRITERS["cms_v15"]("b.root", jets)
    with pytest.raises(
        ConfigurationError, match=r"different layouts: .*a\.root is lundframe sample, but .*b\.root is CMS NanoAOD v15"
    ):
        run(lund, inputs=["a.root", "b.root"])


def test_simulated_samples_with_different_cuts_share_a_job(run, lund, jets):
    tables = {"Jet": ak.zip({"pt": files.summed_pt(files.momenta(jets)), "nConstituents": ak.num(jets, axis=2)})}
    tables["Particle"] = ak.flatten(jets, axis=2)
    paths = [
        files.write_tree(f"{cut}.root", tables | {"LooseJet": ak.zip({f"above{cut}": tables["Jet"].pt > cut})})
        for cut in (200, 2000)
    ]
    assert ak.count(run(lund, inputs=paths).LundJet.pt) == 2 * ak.sum(ak.num(jets))


def test_files_of_one_layout_may_differ_in_types(run, lund, jets):
    files.cms("a.root", jets, "PFCands", "FatJetPFCands", integer="int16")
    files.cms("b.root", jets, "PFCands", "FatJetPFCands", integer="uint32")
    events = run(lund, inputs=["a.root", "b.root"])
    assert events.Lund[: len(jets)].tolist() == events.Lund[len(jets) :].tolist()


@pytest.mark.parametrize("output_format", ["ttree", "rntuple"])
def test_files_without_entries(run, lund, jets, output_format):
    files.sample("empty.root", jets[:0])
    files.sample("full.root", jets)
    assert len(run(lund, inputs=["empty.root", "full.root"], format=output_format)) == len(jets)
    events = run(lund, inputs="empty.root", format=output_format)
    assert len(events) == 0
    assert "kt" in events.Lund.fields
    assert lundframe.read_metadata("out.root").counts["Input.entries"] == 0


def test_a_choice_of_trees(run, jets):
    with uproot.recreate("in.root") as file:
        for name, pt in (("first", 1.0), ("folder/second", 2.0)):
            file.mktree(name, {"x": "float64"}).extend({"x": [pt]})
    reader = lundframe.Jets("LundJet", pt="x", eta="x", phi="x")
    with pytest.raises(ConfigurationError, match="choose from first, folder/second with --tree"):
        run(reader, inputs="in.root")
    assert run(reader, inputs="in.root", tree="folder/second").LundJet.pt.tolist() == [[2]]


def test_the_truth_level_has_the_conventions_that_are_set_on_the_measured_one(run):
    """No check could tell that jets as soft as these are in MeV."""
    tracks = {"fPt": [[5000.0]], "fEta": [[0.0]], "fPhi": [[0.0]]}
    levels = {f"{level}.fJetConstituents.{key}": ak.Array(tracks[key]) for level in ("data", "mc") for key in tracks}
    files.write_tree("in.root", levels)
    measured = lundframe.Jets("LundJet")
    chain = [measured, lundframe.TruthJets("Gen", measured), lundframe.TruthJets("Own", measured, unit="GeV")]
    measured.unit, measured.assumed_mass = "MeV", 0
    events = run(*chain, inputs="in.root")
    assert events.Gen.tolist() == events.LundJet.tolist()
    assert (events.Gen.pt.tolist(), events.Own.pt.tolist()) == ([[5]], [[5000]])


@pytest.fixture
def server():
    """An XRootD server on the loopback address: its folder, and that folder's URL."""
    if not shutil.which("xrootd"):
        pytest.skip("there is no xrootd")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o777)
        Path(folder, "config").write_text(
            f"xrd.port {port}\nall.export {folder} r/o\nall.adminpath {folder}\nall.pidpath {folder}\n"
        )
        # The server refuses to run as root, and another user may be unable to reach root's copy of it.
        user = ["-R", "nobody"] if os.geteuid() == 0 else []
        process = subprocess.Popen(
            ["xrootd", "-c", f"{folder}/config", *user],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cwd=folder,
        )
        try:
            for _ in range(100):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            yield Path(folder), f"root://127.0.0.1:{port}/{folder}"
        finally:
            process.kill()
            process.wait()


def test_foreign_formats_over_xrootd(server, run, lund, jets):
    """Without the option `remote`, ROOT would read a file on this host by its path."""
    folder, url = server
    foreign.atlas_top(folder / "in.h5", jets)
    assert run(lund, inputs=f"{url}/in.h5?remote=1").tolist() == run(lund, inputs=folder / "in.h5").tolist()
    with pytest.raises(InputError, match=r"missing\.parquet.*no such file"):
        open_inputs([f"{url}/missing.parquet?remote=1"])


@pytest.mark.parametrize("url", ["root://{}//a.root?remote=1", "http://{}/a.h5"])
def test_a_server_that_never_answers(url):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = url.format(f"127.0.0.1:{silent.getsockname()[1]}")
        with pytest.raises(InputError, match=f"{re.escape(url)} cannot be read: its server has not answered for 1 s"):
            open_inputs([str(files.SAMPLE), url], timeout=1)


def test_a_server_that_falls_silent_within_the_loop(fails, server):
    """An expression stops the test's server, with the blocks of later entries still to be fetched."""
    folder, url = server
    np.savez(folder / "in.npz", x=np.ones((3, 300_000)))
    [pid] = [child.pid for child in psutil.Process().children() if child.name() == "xrootd"]
    Path("job.py").write_text(
        "from lundframe import Filter, Job\n"
        f"job = Job(chain=[Filter('Stop', 'x[0] == 1 && std::system(\"kill -STOP {pid}\") == 0')])\n"
    )
    error = fails("run", "job.py", "--input", f"{url}/in.npz?remote=1", "--timeout", "2", status=3)
    assert "its server has not answered for 2 s" in error


def test_xrootd(command, server, run, lund):
    folder, url = server
    shutil.copy(files.SAMPLE, folder / "in.root")
    command("run", "options/lund.py", "--input", f"{url}/in.root", "--threads", "2")
    assert lundframe.read("lund.root").Lund.tolist() == run(lund).Lund.tolist()
    assert f"{url}/missing.root" in command("run", "options/lund.py", "--input", f"{url}/missing.root", status=3).stderr
    with uproot.update(folder / "in.root") as file:
        file.mktree("lundframe_jobs", {"text": "i4"})  # so that it passes for an earlier output
    twice = ["--input", f"{url}/in.root", "--tree", "Events", "--output", folder / "in.root"]
    assert f"is also the input {url}/in.root" in command("run", "options/lund.py", *twice, status=2).stderr
