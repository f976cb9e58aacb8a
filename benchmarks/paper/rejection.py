"""Rejection against efficiency."""

from __future__ import annotations

from benchmarks.paper.study import Study
from lundframe import Jets, LundDeclusterer, OnnxTagger, Spra, evaluation

_LUND = LundDeclusterer("Lund", Spra("Spra", Jets("LundJet")))


def figure_10(study: Study) -> None:
    taggers = [
        study.tagger("Likelihood", _LUND, "likelihood"),
        OnnxTagger("Lstm", _LUND, model="w_lstm"),
        study.tagger("Dnn", _LUND, "dnn"),
        OnnxTagger("D2Bdt", _LUND, model="w_bdt"),
        OnnxTagger("Tree", _LUND, model="w_tree"),
    ]
    # A convolutional network costs a hundred times as much as the others.
    few = ("--entries", "6000", "--epochs", "4")
    images = [study.tagger("LundCnn", _LUND, "lund_cnn", *few), study.tagger("JetCnn", _LUND, "jet_cnn", *few)]
    outputs = study.outputs("sequences", taggers)
    signal, background = (
        evaluation.read_scores(paths) | more
        for paths, more in zip(outputs, study.scores("images", images, entries=10_000), strict=True)
    )
    study.show("fig10", evaluation.roc(signal, background, title="$p_t > 2$ TeV, Delphes, SPRA1"))
    masses = evaluation.read_scores(outputs[1], extra="LundJet_mass")
    study.show("sculpting", evaluation.sculpting(evaluation.read_scores(outputs[0]), masses, 0.7))


def figure_15(study: Study) -> None:
    kinds = {
        "Likelihood": "likelihood",
        "Likelihood2": "likelihood_secondary",
        "Lstm": "lstm",
        "Lstm2": "lstm_secondary",
        "D2Bdt": "bdt",
    }
    taggers = [study.tagger(name, _LUND, kind, sample="training_500") for name, kind in kinds.items()]
    signal, background = study.scores("all", taggers, "test_500")
    study.show("fig15", evaluation.roc(signal, background, title="$p_t > 500$ GeV, Delphes, SPRA1"))


def lundnet(study: Study) -> None:
    """The training reads the truth level of samples whose detector level serves `scripts/remake-data boosted_tree`."""
    lund = LundDeclusterer("Lund", Jets("LundJet"))
    options = ("--options=options/lund.py", "--set=LundJet.collection=GenJet", "--set=Features.leading=mass")
    taggers = [
        study.tagger(name, lund, "tree", *options, f"--set=Features.identification={known}", sample="lundnet_training")
        for name, known in (("Tree", "kinds"), ("TreeOnMomenta", "none"))
    ]
    signal, background = study.scores("all", taggers, "lundnet_test")
    study.show("lundnet", evaluation.roc(signal, background, title="$p_t > 500$ GeV, particle level"))
