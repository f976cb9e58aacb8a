import re
import shlex
import subprocess
from pathlib import Path

import awkward as ak
import pytest

import lundframe
from lundframe import options
from lundframe.chain import reference
from lundframe.commands import cli
from support import files


def test_the_reference_is_what_describe_prints(checkout):
    page = (checkout / "docs" / "algorithms.md").read_text()
    for name in reference.summaries():
        if name != "JetReader":
            assert reference.describe(name) in page, f"remake the section with `lundframe describe {name}`"


@pytest.mark.parametrize(
    ("page", "example"),
    [
        ("arrays", "coffea_processor.py"),
        ("own-analysis", "analysis.py"),
        ("own-analysis", "analysis.cpp"),
        ("own-analysis", "CMakeLists.txt"),
        ("own-algorithm", "HardSplittings.h"),
        ("own-algorithm", "own_algorithm.py"),
    ],
)
def test_pages_show_the_examples_that_are_run(checkout, page, example):
    assert (checkout / "examples" / example).read_text() in (checkout / "docs" / f"{page}.md").read_text()


def test_the_page_on_arrays(checkout):
    first, _, learning = re.findall(r"```python\n(.*?)```", (checkout / "docs" / "arrays.md").read_text(), re.DOTALL)
    exec(first + learning, names := {})
    assert ak.num(names["emissions"], axis=2).tolist() == [[3]]
    assert names["result"].WTag.status.tolist() == [[0]]
    assert names["mask"].sum() == 3


def test_the_readme(checkout):
    [code] = re.findall(r"```python\n(.*?)```", (checkout / "README.md").read_text(), re.DOTALL)
    Path("share").symlink_to(checkout / "share")
    exec(code, names := {})
    assert 200 < names["tagged"].GetValue() < 400
    assert names["emissions"].kt.tolist() == [[pytest.approx(70)]]


def follow(text):
    """Does what a tutorial says. It saves each Python block, runs each shell block, and expects each text block."""
    printed = ""
    for prose, language, block in re.findall(r"(.*?)```(\w+)\n(.*?)```", text, re.DOTALL):
        if language == "python":
            Path(re.search(r"as\s`(\w+\.py)`:\s*$", prose)[1]).write_text(block)
        elif language == "sh":
            done = subprocess.run(["bash", "-ec", block], capture_output=True, text=True, check=False)
            assert done.returncode == 0, block + done.stderr
            printed = done.stdout
        else:
            for line in block.splitlines():
                assert line.split() in [each.split() for each in printed.splitlines()], printed


@pytest.fixture
def tutorial(checkout):
    """Gives a tutorial's text for the shipped sample and for one's own files, in a folder that is like a checkout."""
    for name in ("scripts", "share"):
        Path(name).symlink_to(checkout / name)
    return lambda name: (checkout / "docs" / "tutorials" / f"{name}.md").read_text().split("## Use your own files")


def test_the_tutorial_on_tagging(tutorial, jets):
    on_the_sample, on_own_files = tutorial("tag-jets")
    follow(on_the_sample)
    Path("data").mkdir()
    files.sample("data/mine.root", jets)
    follow(on_own_files)
    assert ak.num(lundframe.read("mine.root").WTag).tolist() == ak.num(jets).tolist()


def test_the_tutorial_on_data_frames(tutorial):
    follow(tutorial("own-data-frame")[0])
    assert Path("tagged_plane.png").read_bytes().startswith(b"\x89PNG")


def test_the_tutorial_on_unfolding(tutorial):
    follow(tutorial("unfold-a-plane")[0])
    assert Path("slices.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    ("script", "arguments", "error"),
    [("exec", ["hdad"], "hdad cannot be run: No such file"), ("python", ["--with", "torch"], "--with is torch, but")],
)
def test_the_scripts_name_what_they_do_not_know(checkout, script, arguments, error):
    done = subprocess.run([checkout / "scripts" / script, *arguments], capture_output=True, text=True, check=False)
    assert done.returncode == 1
    assert done.stderr.startswith(f"lundframe: error: {error}")


def test_commands_work_from_a_checkout(checkout):
    """A user of a checkout has ROOT's programs, CMake and a Python with lundframe only through scripts/."""
    for page in [checkout / "README.md", *checkout.glob("docs/**/*.md")]:
        for block in re.findall(r"```sh\n(.*?)```", page.read_text(), re.DOTALL):
            assert not re.findall(r"(?:^|&& )(hadd|root\w*|cmake|python3?) ", block, re.MULTILINE), page


def test_the_option_files_in_commands_are_found(checkout):
    pages = "".join(page.read_text() for page in [checkout / "README.md", *checkout.glob("docs/*.md")])
    names = set(re.findall(r"lundframe (?:run|submit|bundle) ([a-z][\w/]*\.py)", pages))
    assert names
    assert [name for name in names if not (checkout / name).is_file()] == []


def test_the_commands_have_only_arguments_that_exist(checkout):
    pages = "".join(page.read_text() for page in [checkout / "README.md", *checkout.glob("docs/**/*.md")])
    blocks = "".join(re.findall(r"```sh\n(.*?)```", pages, re.DOTALL)).replace("\\\n", "").replace(" && ", "\n")
    lines = re.findall(r"^(?:scripts/)?lundframe (.*)", blocks, re.MULTILINE)
    assert len(lines) > 50
    parser = cli._parser()
    for line in lines:
        parser.parse_args(shlex.split(line, comments=True))


def test_own_algorithm(command, checkout):
    command("run", checkout / "examples" / "own_algorithm.py", "--set", "Hard.kt_min=10")
    events = lundframe.read("hard.root")
    assert events.Hard.kt.tolist() == events.Lund.kt[events.Lund.kt >= 10].tolist()


def test_the_private_ntuple_of_the_layouts_page(checkout, jets):
    particles = ak.flatten(jets, axis=2)
    owner = ak.flatten(ak.broadcast_arrays(ak.local_index(jets, axis=1), jets.pt)[0], axis=2)
    columns = {
        "pt": particles.pt * 1000,
        "eta": particles.eta,
        "phi": particles.phi,
        "q": particles.charge,
        "jet": owner,
    }
    files.write_tree("mine.root", {"trk": ak.zip(columns)}, "mine")
    [code] = re.findall(r"```python\n(.*?)```", (checkout / "docs" / "layouts.md").read_text(), re.DOTALL)
    Path("job.py").write_text(code)
    events = lundframe.read(options.load(Path("job.py")).run().output)
    assert events.LundJet.nConstituents.tolist() == ak.num(jets, axis=2).tolist()
