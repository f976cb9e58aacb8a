"""A chain for each feature, and a small and a large input for it. interfaces.py times them."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import awkward as ak
import numpy as np
import uproot
import vector

import lundframe as lf
from benchmarks import inputs
from benchmarks.backgrounds.samples import Samples
from benchmarks.options.histograms import responses
from lundframe.presets import even_edges
from support import files, reweighting

#: Each input has about this many particles, in baskets of a hundredth of that.
_PARTICLES = 2_000_000
_QUARKS = ("Quark_eta", "Quark_phi", "Quark_pdgId")


@dataclass(frozen=True)
class Input:
    name: str
    path: Path
    #: The same particles as [event, jet, particle]. A whole event is one jet.
    particles: ak.Array
    #: The file's other branches.
    columns: Mapping[str, Any]


@dataclass(frozen=True)
class Feature:
    name: str
    #: The algorithms whose branches are written. Those that only lead to them are run, but not written.
    chain: Sequence[Any]
    #: What peers.h or contrib.h makes of the particles `p`.
    peer: str = ""
    #: What only a job can be given.
    settings: Mapping[str, Any] = field(default_factory=dict)


def _written(name: str, entries: ak.Array, folder: Path) -> Input:
    count = _PARTICLES * len(entries) // ak.count(entries.pt)
    particles, numbers = inputs.turned_copies(ak.from_regular(entries), count), np.arange(count)
    flat = ak.flatten(particles, axis=2)
    quarks = ak.flatten(particles[:, :, :2], axis=2)  # two particles of each jet stand in for its quarks
    columns = {
        "run": np.ones(count, np.uint32),
        "luminosityBlock": (numbers // 100).astype(np.uint32),
        "event": numbers.astype(np.uint64),
        "genWeight": np.ones(count, np.float32),
        "seed": numbers + 0.5,
        "counts": ak.values_astype(ak.num(particles, axis=2), np.int32),
        "marks": ak.values_astype(ak.local_index(flat) % 2, np.int32),
        **dict(zip(_QUARKS, (quarks.eta, quarks.phi, ak.ones_like(quarks.pdgId)), strict=True)),
    }
    path = files.write_tree(folder / f"{name}.root", columns | {"Particle": flat}, basket_entries=count // 100)
    return Input(f"{name}, {ak.mean(columns['counts']):,.0f} particles", path, particles, columns)


def _small_radius_jets(path: Path) -> ak.Array:
    with uproot.open(path) as file:
        events = file["Events"].arrays(filter_name=["PFCands_*", "JetPFCands_*Idx", "Jet_pt"])
    particles = ak.zip({name: events[f"PFCands_{name}"][events.JetPFCands_pFCandsIdx] for name in files.FIELDS})
    jets = ak.unflatten(particles, ak.flatten(ak.run_lengths(events.JetPFCands_jetIdx)), axis=1)
    return jets[ak.num(jets, axis=2) > 1]


def _generated(path: Path, overlaid: int = 1) -> ak.Array:
    """The final particles of a HepMC file, as photons. Each event is a pile of `overlaid` ones."""
    events = files.final_particles(path)
    momenta = vector.array(dict(zip(("px", "py", "pz", "E"), np.concatenate(events).T, strict=True)))
    fields = {name: np.abs(momenta.mass) if name == "mass" else getattr(momenta, name) for name in files.FIELDS[:4]}
    kinds = {"charge": np.zeros(len(momenta), np.int32), "pdgId": np.full(len(momenta), 22, np.int32)}
    particles = ak.zip({name: files.single(values) for name, values in fields.items()} | kinds)
    counts = np.add.reduceat([len(each) for each in events], np.arange(0, len(events), overlaid))
    return ak.unflatten(particles, counts)[:, np.newaxis]


def _simulated_events(path: Path) -> ak.Array:
    with uproot.open(path) as file:
        return ak.zip({name: file[f"Events/Particle_{name}"].array() for name in files.FIELDS})[:, np.newaxis]


def _correction_file(path: Path) -> Path:
    """A factor in 80 bins of η, as a formula of pt, which is the form of CMS's jet energy corrections."""
    formula = {"nodetype": "formula", "expression": "1+0.1/log10(x+10)", "parser": "TFormula", "variables": ["JetPt"]}
    bins = {"nodetype": "binning", "input": "JetEta", "edges": even_edges(-5, 5, 80), "flow": "clamp"}
    correction = {
        "name": "factor",
        "version": 1,
        "inputs": [{"name": name, "type": "real"} for name in ("JetEta", "JetPt")],
        "output": {"name": "factor", "type": "real"},
        "data": bins | {"content": [formula] * 80},
    }
    path.write_text(json.dumps({"schema_version": 2, "corrections": [correction]}))
    return path


def of_jets(jets: Any, folder: Path) -> Iterator[Feature]:
    lund, rescaled = lf.LundDeclusterer("Lund", jets), lf.LundDeclusterer("Lund", lf.Spra("Spra", jets))
    yield Feature("reading the jets", [jets])
    yield Feature("the primary plane", [jets, lund], "plane(p)")
    yield Feature("all planes", [lf.LundDeclusterer("Lund", jets, planes="all")])

    yield Feature("`SoftDrop`", [lf.SoftDrop("Groomed", lund)], "reference::softDrop(p, 0, 0.1, 1)")
    recursive = "reference::recursiveSoftDrop(p, 1, 0.05, 1, -1, false)"
    yield Feature("`RecursiveSoftDrop`", [lf.RecursiveSoftDrop("Groomed", lund)], recursive)
    yield Feature("`DynamicalGrooming`", [lf.DynamicalGrooming("Groomed", lund)], "reference::dynamicalGrooming(p, 1)")
    yield Feature("`Trimming`", [lf.Trimming("Groomed", lund)], "reference::trimming(p, false, 0.2, 0.05)")
    yield Feature("`ExclusiveSubjets`", [lf.ExclusiveSubjets("Subjet", jets)], "reference::exclusiveSubjets(p, 2, 0)")
    yield Feature("`NSubjettiness`", [lf.NSubjettiness("Tau", jets)], "reference::subjettiness(p, 3, 1, 1, 1)")
    yield Feature("`EnergyFlowPolynomials` of degree 4", [lf.EnergyFlowPolynomials("Efp", jets)])
    shapes = (lf.Angularities, lf.Charge, lf.Ecf, lf.HadronMultiplicityTagger, lf.ChargeMultiplicityTagger)
    of_tree = (lf.IteratedSoftDrop, lf.HardestSplitting, lf.LundMultiplicity, lf.LundMultiplicityTagger)
    others = [each(each.__name__, jets) for each in (*shapes, lf.UpDownTagger)]
    yield Feature(
        "eleven other observables", others + [each(each.__name__, lund) for each in (*of_tree, lf.ColourFlowTagger)]
    )

    yield Feature("SPRA and `LikelihoodTagger`", [lf.LikelihoodTagger("W", rescaled, extrapolate=True)])
    w = lf.OnnxTagger("W", rescaled, model="boosted_tree", signal="W", extrapolate=True)
    scores = [w, *(lf.SignalScore(name, w, signal=name) for name in ("Top", "TwoProng")), lf.SoftDrop("Sd", rescaled)]
    yield Feature("the chain of `tag_boosted`", scores)
    ddt = lf.Ddt("Ddt", "LundJet_eta", "LundJet_mass", "LundJet_pt", map=Path(files.__file__).with_name("ddt_map.txt"))
    yield Feature("`Ddt`", [jets, ddt])
    ratio = inputs.public_file("cms_lund_ratio_2018.root") or reweighting.write_ratio(folder / "ratio.root")
    yield Feature("`LundReweighter`", [lf.LundReweighter("Reweight", jets, *_QUARKS, ratio=ratio, radius=0.8)])

    lossy = lf.JetVariation("Tracking", jets, "seed", tracking_efficiency=0.97)
    yield Feature("the plane and a `JetVariation` of it", [lossy, lund])
    blocks = [number for block in range(0, 3000, 10) for number in (1, block, block + 8)]
    mask = lf.LuminosityBlockFilter("Golden", "run", "luminosityBlock", ranges=blocks)
    yield Feature("the plane behind a luminosity mask", [mask, jets, lund])
    correction: dict[str, Any] = {"file": _correction_file(folder / "factor.json"), "correction": "factor"}
    factor = lf.ScaleFactor("Factor", arguments=["JetEta=LundJet_eta", "JetPt=LundJet_pt"], **correction)
    yield Feature(
        "`JetCorrection` and `ScaleFactor`", [jets, lf.JetCorrection("Corrected", jets, **correction), factor]
    )

    # The jets' harder particles stand in for the detector level.
    levels = lf.LundDeclusterer("Seen", lf.ParticleSelection("Hard", jets, pt_min=0.5)), lund
    density = lf.LundDensity("Density", lund, "Input_weight", "Input_seed")
    weights = [lf.WeightVariation(f"Weight{number}", "Input_weight", "seed") for number in range(10)]
    only_sums: dict[str, Any] = {"drop": "*"}
    yield Feature("`LundDensity`", [density], "", only_sums)
    yield Feature("the same in a sample", [density], "", only_sums | {"samples": [lf.Sample("qcd", cross_section=1)]})
    yield Feature("the same with ten weights", [*weights, density], "", only_sums)
    yield Feature("a histogram with its response", [responses(levels, 0, 1)], "", only_sums)
    yield Feature("twenty such histograms of emissions", [responses(levels, 0, 20)], "", only_sums)


def of_events(event: Any, minbias: Path) -> Iterator[Feature]:
    def found(particles: Any) -> Any:
        return lf.JetFinder("Found", particles, radius=0.4, pt_min=5)

    rho = lf.BackgroundDensity("Rho", event)
    yield Feature("anti-kt jets", [found(event)], "antiKt(p)")
    yield Feature("the same after `SoftKiller`", [found(lf.SoftKiller("Killed", event))], "softKiller(p)")
    subtracted = found(lf.ConstituentSubtractor("Clean", event, rho))
    yield Feature("the same after `ConstituentSubtractor`", [subtracted], "constituentSubtraction(p)")
    yield Feature("the same after `PileupTrackRemover`", [found(lf.PileupTrackRemover("Clean", event, "marks"))])
    busy = lf.Embedding("Busy", event, "seed", file=minbias, events=20)
    yield Feature("the same after `Embedding` in 20 events", [found(busy)])
    areas = lf.JetAreas("Areas", found(event), event, rapidity_max=4)
    yield Feature("the same with `AreaSubtractor`", [lf.AreaSubtractor("Clean", areas, rho)], "areaSubtraction(p)")
    yield Feature("the same with `AreaDeclusterer`", [lf.AreaDeclusterer("Lund", areas, rho)])
    peers: dict[Any, str] = {"passive": "VoronoiAreaSpec(), 0", "active": "activeAreas(), 2"}
    for kind, theirs in peers.items():
        density = lf.BackgroundDensity("Rho", event, method="kt", areas=kind)
        yield Feature(f"ρ from kt jets with {kind} areas", [density], f"ktDensity(p, {theirs})")


def of_ee_events(event: Any) -> Iterator[Feature]:
    yield Feature("four Durham jets", [lf.JetFinder("Found", event, algorithm="durham", n_jets=4)], "durham(p)")
    hemispheres = lf.JetFinder("Hemisphere", event, algorithm="ee_cambridge", n_jets=2)
    yield Feature(
        "the planes of both hemispheres", [lf.LundDeclusterer("Lund", hemispheres, kinematics="ee")], "eePlanes(p)"
    )


def jet_inputs(made: inputs.Inputs) -> Iterator[Input]:
    if path := inputs.public_file("cms_pfnano.root"):
        yield _written("CMS's AK4 jets", _small_radius_jets(path), made.folder)
    yield _written("Piled dijets", made.resized(500, 1000), made.folder)


def event_inputs(samples: Samples, folder: Path) -> Iterator[Input]:
    if path := inputs.public_file("pp_1tev.hepmc3.gz"):
        yield _written("Public pp events", _generated(path), folder)
    yield _written("Pile-up of 200", _simulated_events(samples.detector_ww(200)), folder)


def ee_inputs(folder: Path) -> Iterator[Input]:
    if path := inputs.public_file("ee_higgs.hepmc3.zst"):
        yield _written("Public e+e- events", _generated(path), folder)
        yield _written("Piles of ten of those", _generated(path, 10), folder)
