import re
from pathlib import Path

import awkward as ak
import pytest

import lundframe
from lundframe import options
from lundframe.chain import reference
from support import files


def test_the_reference_is_what_describe_prints(checkout):
    page = (checkout / "docs" / "algorithms.md").read_text()
    for name in reference.summaries():
        if name != "JetReader":
            assert reference.describe(name) in page, f"remake the section with `lundframe describe {name}`"


@pytest.mark.parametrize(
    ("page", "example"),
    [
        ("own-analysis", "analysis.py"),
        ("own-analysis", "analysis.cpp"),
        ("own-analysis", "CMakeLists.txt"),
        ("own-algorithm", "HardSplittings.h"),
        ("own-algorithm", "own_algorithm.py"),
    ],
)
def test_pages_show_the_examples_that_are_run(checkout, page, example):
    assert (checkout / "examples" / example).read_text() in (checkout / "docs" / f"{page}.md").read_text()


def test_links_lead_somewhere(checkout):
    for page in [checkout / "README.md", *checkout.glob("docs/*.md")]:
        prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)
        for target in re.findall(r"\]\((?!http)([^)#]+)", prose):
            assert (page.parent / target).exists(), (page, target)


def test_the_option_files_in_commands_are_found(checkout):
    pages = "".join(page.read_text() for page in [checkout / "README.md", *checkout.glob("docs/*.md")])
    names = set(re.findall(r"lundframe (?:run|submit|bundle) ([a-z][\w/]*\.py)", pages)) - {"own_algorithm.py"}
    assert {options.find(name).parent for name in names} == {checkout.resolve() / "options"}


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
