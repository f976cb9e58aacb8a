"""Fig. 26 of arXiv:2407.04897 on Pythia's quark and gluon jets: an angularity against two multiplicities."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import awkward as ak
import numpy as np
import uproot

from benchmarks.common import output_of, print_table, simulated
from lundframe import (
    Angularities,
    ChargeMultiplicityTagger,
    HadronMultiplicityTagger,
    Jets,
    LundDeclusterer,
    LundMultiplicityTagger,
    NSubjettiness,
    ParticleSelection,
    plots,
    theory,
)
from lundframe.statistics import Roc, topics

_PT_RANGE = (500, 600)
_QUARKS, _GLUON = (1, 2, 3, 4, 5), (21,)


def _measured(path: Path, partons: tuple[int, ...]) -> dict[str, Any]:
    """Particle-level jets of these partons, with a score from each discriminant."""
    jets = Jets("LundJet", collection="GenJet")
    means: dict[str, Any] = {"quark_mean": 60, "gluon_mean": 93}
    chain = [
        Angularities("Shape", jets, beta=[1]),
        NSubjettiness("Tau", jets),
        LundMultiplicityTagger("Emissions", LundDeclusterer("Lund", jets)),
        ParticleSelection("Tracks", jets, charged_only=True),
        HadronMultiplicityTagger("Hadrons", jets, **means),
        ChargeMultiplicityTagger("Charge", jets, **means),
    ]
    events = output_of(path, *chain, drop="Lund_*")
    with uproot.open(path) as file:
        parton = abs(ak.to_numpy(ak.flatten(file["Events"]["GenJet_partonId"].array())))
    columns = {
        "pt": events.LundJet.pt,
        "weight": ak.ones_like(events.LundJet.pt) * events.Input.weight,
        "angularity": -events.Shape.kappa1_beta1,
        "2-subjettiness": -events.Tau.tau2,
        "Lund multiplicity": -events.Emissions.multiplicity,
        "charged multiplicity": -events.Tracks.nConstituents,
        "LundMultiplicityTagger": events.Emissions.score,
        "HadronMultiplicityTagger": events.Hadrons.score,
        "ChargeMultiplicityTagger": events.Charge.score,
    }
    flat = {name: ak.to_numpy(ak.flatten(values)) for name, values in columns.items()}
    chosen = np.isin(parton, partons) & (flat["pt"] >= _PT_RANGE[0]) & (flat["pt"] < _PT_RANGE[1])
    return {name: values[chosen] for name, values in flat.items() if name != "pt"}


def _draw(rocs: dict[str, Roc], predictions: dict[str, theory.Curve], path: Path) -> None:
    with plots.style.styled():
        figure = plots.style.new_figure((7.2, 6.8))
        axes = figure.subplots()
        axes.plot([0, 1], [0, 1], color="0.7", linewidth=1)
        for (name, curve), colour in zip(predictions.items(), plots.style.COLOURS, strict=False):
            axes.plot(*rocs[name].curve, color=colour, linewidth=2, label=name)
            axes.plot(curve.signal, curve.background, "--", color=colour, linewidth=1.5)
        casimir = theory.kno_roc()
        axes.plot(casimir.signal, casimir.background, ":", color="black", label="KNO with a ratio of $C_A/C_F$")
        axes.set(xlim=(0, 1), ylim=(0, 1), xlabel="Quark efficiency", ylabel="Gluon efficiency")
        axes.set_title("Particle-level jets, {} to {} GeV".format(*_PT_RANGE))
        axes.legend(title="Pythia 8, and dashed the prediction", loc="upper left")
    plots.save(figure, path)
    print(f"Drew {path}.\n")


def _print_topics(quark: Any, gluon: Any) -> None:
    """From two mixtures that share no jet."""
    size = min(len(quark), len(gluon))
    most = size * 4 // 5
    first, second = np.append(quark[:most], gluon[most:size]), np.append(quark[most:size], gluon[:most])
    found = topics(first, second, np.arange(201) - 0.5)
    means = [np.arange(200) @ topic.value for topic in (found.quark, found.gluon)]
    print(
        "Topics of mixtures with 80% and 20% quarks: fractions {:.2f} and {:.2f},".format(*found.quark_fractions),
        end=" ",
    )
    print(f"mean charged multiplicities {means[0]:.1f} and {means[1]:.1f}\n")


def main(samples: Path) -> None:
    quark = _measured(simulated(samples, "quark", 60_000, 61, 500), _QUARKS)
    gluon = _measured(simulated(samples, "gluon", 60_000, 62, 500), _GLUON)
    weights = quark.pop("weight"), gluon.pop("weight")
    rocs = {name: Roc(quark[name], gluon[name], *weights) for name in quark}
    emissions = theory.mean_lund_multiplicity(np.mean(_PT_RANGE))
    predictions = {
        "angularity": theory.casimir_roc(),
        "2-subjettiness": theory.casimir_roc(2),
        "Lund multiplicity": theory.poisson_roc(float(emissions)),
        "charged multiplicity": theory.kno_roc(1.5),
    }
    print(f"{len(weights[0]):,} quark and {len(weights[1]):,} gluon jets\n")
    print_table(
        ["Discriminant", "AUC", "Predicted", "Gluon rejection at 50%", "Predicted"],
        (
            [
                name,
                f"{roc.auc:.3f} ± {roc.auc_error:.3f}",
                f"{predictions[name].auc:.3f}" if name in predictions else "",
                "{:.1f} ± {:.1f}".format(*roc.rejection(0.5)),
                f"{predictions[name].rejection(0.5):.1f}" if name in predictions else "",
            ]
            for name, roc in rocs.items()
        ),
    )
    for name in ("Lund multiplicity", "charged multiplicity"):
        counts = [f"{-c[name].mean():.2f} with a variance of {c[name].var():.1f}" for c in (quark, gluon)]
        print(f"Mean {name}: quarks {counts[0]}, gluons {counts[1]}\n")
    print(f"Eq. 6.33 gives {emissions:.2f} and {emissions * theory.C_A / theory.C_F:.2f} emissions\n")
    _print_topics(-quark["charged multiplicity"], -gluon["charged multiplicity"])
    _draw(rocs, predictions, samples / "quark_gluon.png")
