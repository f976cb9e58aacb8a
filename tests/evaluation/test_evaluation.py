import math
from pathlib import Path

import awkward as ak
import numpy as np
import pytest

import lundframe
from lundframe import ConfigurationError, Define, Filter, Job, evaluation, options
from lundframe.commands.cli import main
from lundframe.evaluation import Scores
from lundframe.evaluation.resilience import zeta
from lundframe.statistics import Estimate, Roc


@pytest.fixture(scope="module")
def outputs(tmp_path_factory):
    """Every shipped tagger, and the mass as one more, on the W and the QCD jets of the shipped sample."""
    folder = tmp_path_factory.mktemp("outputs")
    job = options.load(options.find("compare_taggers"))
    options.apply_settings(job, ["Likelihood.contributions=true"])
    for name, number in (("w", 22), ("qcd", 21)):
        extra = [Define("Mass_score", "-abs(LundJet_mass - 80.f)")]
        chain = [Filter("Class", f"run == {number}"), *job.components(), *extra]
        Job(chain=chain, weight="event", output=folder / f"{name}.root").run()
    return folder / "w.root", folder / "qcd.root"


@pytest.fixture
def evaluate(capfd, outputs):
    """The printed table's rows by their first cell."""

    def evaluate(kind, *arguments):
        samples = ["--signal", outputs[0], "--background", outputs[1]] if kind not in ("maps", "jet") else []
        assert main(["evaluate", kind, *map(str, [*samples, *arguments]), "--output", "out.png"]) == 0
        assert Path("out.png").stat().st_size > 10_000
        lines = [line.split("|")[1:-1] for line in capfd.readouterr().out.splitlines() if line.startswith("|")]
        return {first.strip(): [cell.strip() for cell in rest] for first, *rest in lines[2:]}

    return evaluate


def sample(scores, masses=None):
    scores = np.asarray(scores, float)
    return {"Tag": Scores(scores, np.ones_like(scores), scores if masses is None else np.asarray(masses, float))}


def test_the_table_holds_each_taggers_weighted_figures(evaluate, outputs):
    table = evaluate("roc", "--efficiency", "0.8", "--reference", "Lstm")
    assert list(table) == ["Likelihood", "D2Bdt", "Lstm", "Tree", "Mass"]
    scores, weights = zip(
        *(map(ak.flatten, ak.broadcast_arrays(e.Tree.score, e.Input.weight)) for e in map(lundframe.read, outputs)),
        strict=True,
    )
    expected = Roc(*scores, *weights)
    assert table["Tree"][:2] == ["501", "500"]
    figures = [float(word) for cell in table["Tree"][2:] for word in cell.split("±")]
    assert figures[0] == pytest.approx(expected.auc, abs=1e-4)
    assert figures[1:] == pytest.approx([expected.auc_error, *expected.rejection(0.8)], rel=0.05)
    assert abs(Roc(*scores).auc - expected.auc) > 2e-4


def test_a_cut_on_the_mass_sculpts_it_and_an_unrelated_one_does_not(evaluate):
    assert float(evaluate("sculpting", "--efficiency", "0.7", "--taggers", "Ma*")["Mass"][-1]) > 0.3
    scores, masses = np.random.default_rng(1).random((2, 100_000))
    assert evaluation.sculpting(sample(scores), sample(scores, masses)).table[1][-1] == "0.000"
    # The upper half of a flat distribution: 3/2 − 3/4 log2(3) bits.
    table = evaluation.sculpting(sample(scores), sample(scores)).table
    assert float(table[1][-1]) == pytest.approx(1.5 - 0.75 * math.log2(3), abs=0.02)


def test_scores_come_from_the_files_that_have_them(outputs, run, lund):
    tagger = Define("Mass_score", "LundJet_mass")
    events = run(lund, tagger, Define("Other_score", "1.f"), format="rntuple")
    found = evaluation.read_scores([str(outputs[0]), "out.root"], ["Tree", "Mass", "Other"])
    assert {name: len(jets.score) for name, jets in found.items()} == {"Tree": 501, "Mass": 1502, "Other": len(events)}
    np.testing.assert_array_equal(found["Mass"].score[501:], ak.flatten(events.LundJet.mass))
    with pytest.raises(ConfigurationError, match="the background has no masses"):
        evaluation.sculpting(found, found)
    empty = {"Tag": Scores(np.zeros(0), np.zeros(0))}
    with pytest.raises(ConfigurationError, match="Tag: the parton signal is empty"):
        evaluation.resilience(sample([1, 2]), sample([0, 2]), empty, sample([0, 2]))


def test_resilience_is_equation_18(evaluate, outputs):
    flat = (np.arange(1000) + 0.5) / 1000
    report = evaluation.resilience(sample(flat), sample(flat - 0.3), sample(flat + 0.2), sample(flat - 0.2))
    resilience, performance = (float(cell.split()[0]) for cell in report.table[1][1:])
    assert resilience == pytest.approx(1 / math.hypot(0.2 / 0.5, 0.1 / 0.15), abs=0.01)
    assert performance == pytest.approx(0.4 / math.sqrt(0.1), abs=0.01)

    partons = ["--parton-signal", outputs[0], "--parton-background", outputs[1]]
    assert evaluate("resilience", *partons, "--efficiency", "0.8", "--scan", "Lund=L*")["Tree"][0] == "inf"


def test_the_error_of_resilience_is_its_spread():
    exact = np.array([0.4, 0.5, 0.01, 0.015])
    errors = 0.01 * exact

    def of(values):
        a, b, c, d = map(Estimate, values, errors)
        return zeta((a, b), (c, d))

    spread = np.std([of(values).value for values in np.random.default_rng(1).normal(exact, errors, (2000, 4))])
    assert of(exact).error == pytest.approx(spread, rel=0.1)


def test_the_maps_show_the_w_peak(evaluate, command):
    error = command("evaluate", "maps", "--pt", "50", status=2).stderr
    assert error == "lundframe: error: the jet pt is 50, but the model has 200 to 7000 GeV\n"
    assert 0.01 < float(evaluate("maps", "--pt", "2500")["background"][1]) < 0.3
    mesh = evaluation.maps().figure.axes[1].collections[0]
    column = np.nanargmax(np.nansum(mesh.get_array(), axis=0))
    assert 75 < math.exp(mesh.get_coordinates()[0, column, 0]) < 90


def test_contributions_add_up_to_the_score(evaluate, outputs, run, lund):
    events = lundframe.read(outputs[0])
    entry = int(np.flatnonzero(ak.num(events.LundJet) == 2)[0])
    table = evaluate("jet", outputs[0], "--entry", entry, "--jet", "1")
    assert float(table.pop("score")[-1]) == pytest.approx(events.Likelihood.score[entry, 1], abs=0.01)
    assert [float(row[1]) for row in table.values() if row[1]] == pytest.approx(
        np.log(events.Lund.kt[entry, 1]).tolist(), abs=0.01
    )

    events = run(lundframe.LikelihoodTagger("Tag", lund, allow_other_chain=True, terms=True, contributions=True))
    scored = ak.all(events.Tag.status == 0, axis=1)
    sums = (ak.sum(each, axis=1)[scored] for each in (events.Tag.contribution, events.Tag.leading + events.Tag.others))
    np.testing.assert_allclose(*map(ak.to_numpy, sums), atol=1e-4)
    with pytest.raises(ConfigurationError, match='has no contributions of "Other"'):
        evaluation.contributions("out.root", tagger="Other")


@pytest.mark.parametrize(
    ("kind", "arguments", "message"),
    [
        ("roc", ["--taggers", "Tre"], 'no file has a branch "Tre_score"; did you mean "Tree"?'),
        ("roc", ["--reference", "Cnn"], 'the reference "Cnn" is no tagger here'),
        ("roc", ["--efficiency", "40"], "an efficiency is 40, but must be above 0 and at most 1"),
        ("roc", ["--title", r"$\nonsense$"], "cannot be drawn"),
        ("sculpting", ["--mass", "LundJet_mas"], 'did you mean "LundJet_mass"?'),
        ("sculpting", ["--mass", "Lund_mass"], "Lund_mass does not have a value for each of Likelihood_score"),
    ],
)
def test_mistakes(outputs, fails, kind, arguments, message):
    assert message in fails("evaluate", kind, "--signal", outputs[0], "--background", outputs[1], *arguments)
    assert not list(Path().iterdir())
