from pathlib import Path

import awkward as ak
import numpy as np
import pytest
import uproot

import lundframe
from lundframe import (
    ConfigurationError,
    Constituents,
    Define,
    Filter,
    Jets,
    JetVariation,
    LundDeclusterer,
    LundDensity,
    LundResponse,
    TruthJets,
    WeightVariation,
    options,
)
from lundframe.backend import interpreter
from lundframe.measurement import read_measured, read_response
from support import files

BINS = {"angle_edges": [0, 1, 2, 4], "edges": [-1, 1, 3, 6], "pt_edges": [2050, 2300, 4000]}


def chain(*variations, jets=None, **settings):
    jets = jets or Jets("LundJet")
    levels = [
        LundDeclusterer(name, source, prongs=True)
        for name, source in (("Lund", jets), ("GenLund", TruthJets("GenLundJet", jets)))
    ]
    event = "Input_weight", "Input_seed"
    return [
        *variations,
        LundDensity("Measured", levels[0], *event, **BINS | settings),
        LundResponse("Response", *levels, *event, **BINS | settings),
    ]


def histograms(path):
    """Every table of sums, with the rows of a sparse one added up."""
    found = {}
    with uproot.open(path) as file:
        for name, kind in file.classnames(cycle=False).items():
            if kind.startswith("TH"):
                found[name] = np.stack([file[name].values(), file[name].variances()])
            elif name.endswith("_replicas"):
                rows = file[name].arrays(library="np")
                np.add.at(
                    found.setdefault(name, np.zeros((rows["row"].max() + 1, *rows["sums"].shape[1:]))),
                    rows["row"],
                    rows["sums"],
                )
    return found


def mutually_nearest(first, second, limit):
    """For each of `first`, its partner or -1; the points are (eta, phi)."""
    if not len(first) or not len(second):
        return [-1] * len(first)
    offsets = np.array(first)[:, None] - np.array(second)
    distances = np.hypot(offsets[..., 0], (offsets[..., 1] + np.pi) % (2 * np.pi) - np.pi)
    return [
        j if distances[i, j] < limit and distances[:, j].argmin() == i else -1
        for i, j in enumerate(distances.argmin(axis=1))
    ]


def bin_of(values, edges):
    bins = [np.searchsorted(axis, value, side="right") - 1 for value, axis in zip(values, edges, strict=True)]
    shape = [len(axis) - 1 for axis in edges]
    return np.ravel_multi_index(bins, shape) if all(0 <= b < size for b, size in zip(bins, shape, strict=True)) else -1


def test_against_plain_python(run):
    events = run(*chain())
    edges = [BINS[key] for key in ("pt_edges", "edges", "angle_edges")]
    response, jet_response = np.zeros((19, 19)), np.zeros((3, 3))  # the last row and column are for "none"
    for event in events.tolist():
        jets = [[(jet["eta"], jet["phi"]) for jet in event[table]] for table in ("LundJet", "GenLundJet")]
        partners = mutually_nearest(*jets, 0.3)
        pairs = [*enumerate(partners), *((-1, t) for t in range(len(jets[1])) if t not in partners)]
        assert [(row["measuredIdx"], row["truthIdx"]) for row in event["Response"]] == pairs
        for rows in pairs:
            pts = [
                event[table][row]["pt"] if row >= 0 else 0
                for table, row in zip(("LundJet", "GenLundJet"), rows, strict=True)
            ]
            jet_response[tuple(bin_of([pt], edges[:1]) for pt in pts)] += event["Input"]["weight"]
            planes = [
                event[table][row] if row >= 0 else [] for table, row in zip(("Lund", "GenLund"), rows, strict=True)
            ]
            bins = [
                [bin_of([pt, np.log(e["kt"]), -np.log(e["delta"])], edges) for e in plane] + [-1]
                for pt, plane in zip(pts, planes, strict=True)
            ]
            partners = mutually_nearest(*([(e["softEta"], e["softPhi"]) for e in plane] for plane in planes), 0.1)
            for m, t in [*enumerate(partners), *((-1, t) for t in range(len(planes[1])) if t not in partners)]:
                response[bins[0][m], bins[1][t]] += event["Input"]["weight"]

    stored = histograms("out.root")
    for prefix, expected in (("", response), ("jet_", jet_response)):
        assert expected[:-1, -1].any()
        assert expected[-1, :-1].any()
        np.testing.assert_array_equal(stored[f"{prefix}response"][0], expected[:-1, :-1])
        np.testing.assert_array_equal(stored[f"{prefix}fakes"][0], expected[:-1, -1])
        np.testing.assert_array_equal(stored[f"{prefix}misses"][0], expected[-1, :-1])


@pytest.mark.parametrize("name", ["unfolding_inputs", "systematics"])
def test_identities_hold_exactly_and_halves_add_up(name, hadd):
    with uproot.open(files.SAMPLE) as file:
        tables = file["Events"].arrays(filter_name=lambda key: not key.startswith("n"))
    halves = []
    for half, part in enumerate((tables[::2], tables[1::2])):
        job = options.load(options.find(name))
        job.inputs, job.output, job.threads = (
            files.write_tree(f"in{half}.root", {key: part[key] for key in part.fields}),
            f"half{half}.root",
            1 + half,
        )
        halves.append(job.run().output)
    whole = histograms(options.load(options.find(name)).run().output)
    added = histograms(hadd("added.root", *halves))
    assert (
        added.keys()
        == whole.keys()
        >= {"response", "measured", "truth", "fakes", "misses", "covariance", "response_replicas"}
    )
    for key, values in whole.items():
        np.testing.assert_allclose(added[key], values, rtol=1e-12, err_msg=key)
        if "Multiplicity" not in key and "covariance" not in key and "counts" not in key:
            np.testing.assert_array_equal(added[key][0], values[0], err_msg=key)

    for prefix in ("", "jet_", *(["variations/Tracking/", "variations/JetScale/jet_"] * (name == "systematics"))):
        response, measured, truth, fakes, misses = (
            whole[prefix + key][0] for key in ("response", "measured", "truth", "fakes", "misses")
        )
        assert response.sum() > 0
        np.testing.assert_array_equal(measured, response.sum(axis=1) + fakes)
        np.testing.assert_array_equal(truth, response.sum(axis=0) + misses)
    for replica, migrations in enumerate(read_response("added.root").replicas()):
        emissions = migrations.emissions
        np.testing.assert_array_equal(
            whole["measured_replicas"][0][replica], emissions.response.sum(axis=1) + emissions.fakes
        )
        np.testing.assert_array_equal(
            emissions.truth, emissions.response.sum(axis=0) + whole["misses_replicas"][0][replica]
        )
    assert replica == 99


def test_data_without_truth_give_the_measured_parts(command, jets):
    files.WRITERS["cms_v15"]("data.root", jets)
    done = command("run", "options/unfolding_inputs.py", "--input", "data.root")
    assert "no truth level, so these were left out: GenLundJet, GenLund, Response" in done.stdout
    stored = histograms("unfolding_inputs.root")
    assert {"measured", "covariance", "jet_measured", "cross_covariance", "measured_replicas"} <= stored.keys()
    assert not {"response", "fakes", "truth"} & stored.keys()


@pytest.mark.parametrize(
    ("name", "collection", "truth"),
    [
        ("cms_pfnano", "FatJet", "GenJetAK8"),
        ("cms_pfnano", "Jet", "GenJet"),
        ("jetclass2", "", "genjet"),
        ("delphes_eflow", "", "GenJet"),
    ],
)
def test_truth_of_public_files(run, data, name, collection, truth):
    run(*chain(jets=Jets("LundJet", collection=collection), pt_edges=[0, 7000]), inputs=data / f"{name}.root")
    stored = lundframe.read_metadata("out.root")
    assert {c["name"]: c["properties"] for c in stored.jobs[0]["chain"]}["GenLundJet"]["collection"] == truth
    assert stored.counts["Response.matched"] > 2 * stored.counts["Response.fakes"]


def test_levels_that_are_other_jets_are_refused(run):
    mirrored = Jets("Mirrored", pt="GenParticle_pt", eta="GenParticle_eta", phi="turned", counts="GenJet_nConstituents")
    levels = LundDeclusterer("Lund", Jets("LundJet")), LundDeclusterer("GenLund", mirrored)
    with pytest.raises(ConfigurationError, match="hardly any jets match"):
        run(Define("turned", "GenParticle_phi + 1.5f"), LundResponse("Response", *levels, "Input_weight", "Input_seed"))


@pytest.mark.parametrize(
    ("shift", "factor"),
    [
        ({"charged_scale": 2}, "1 + (Particle_charge != 0)"),
        ({"photon_scale": 2}, "1 + (Particle_pdgId == 22)"),
        ({"neutral_hadron_scale": 2}, "1 + (Particle_pdgId == 0)"),
        ({"particle_scale": 1.25}, "0 * Particle_pt + 1.25"),
        ({"tracking_efficiency": 0}, "Particle_charge == 0"),
    ],
)
def test_a_variation_equals_a_job_on_changed_input(run, shift, factor):
    anywhere = {"pt_edges": [0, 1e5]}
    run(Define("factor", factor), chain(jets=Jets("LundJet", weight="factor", closure_tolerance=9), **anywhere)[0])
    expected = histograms("out.root")
    run(*chain(**anywhere))
    nominal, counts = histograms("out.root"), lundframe.read_metadata("out.root").counts

    jets = Jets("LundJet")
    run(*chain(JetVariation("Shift", jets, "Input_seed", **shift), jets=jets, **anywhere))
    found = histograms("out.root")
    np.testing.assert_array_equal(found["variations/Shift/measured"], expected["measured"])
    assert not np.array_equal(expected["measured"], nominal["measured"])
    assert all(np.array_equal(found[key], values) for key, values in nominal.items())
    assert lundframe.read_metadata("out.root").counts == counts


def test_the_jet_scale_moves_jets_between_bins_and_no_emission(run):
    run(*chain(pt_edges=[2050 / 1.02, 2300 / 1.02, 4000 / 1.02]))
    expected = read_measured("out.root").yields
    jets = Jets("LundJet")
    run(*chain(JetVariation("Up", jets, "Input_seed", jet_scale=1.02), jets=jets))
    np.testing.assert_array_equal(read_measured("out.root", "Up").yields.emissions, expected.emissions)


def test_lost_tracks_and_smearing_have_the_stated_sizes():
    root = interpreter.root()
    jets = Jets("LundJet")
    node = JetVariation("Shift", jets, "event", tracking_efficiency=0.9, angular_smearing=0.01).apply(
        root.RDataFrame("Events", str(files.SAMPLE))
    )
    node = Constituents("Part", jets).apply(node).Define("step", "Part_phi - Take(Particle_phi, Part_index)")
    node = node.Define("tracks", "Part_charge[Part_charge != 0].size()").Define("small", "step[abs(step) < 1]")
    tracks, steps = (
        root.RDF.Experimental.VariationsFor(result)
        for result in (node.Sum("tracks"), node.Histo1D(("", "", 1, -1, 1), "small"))
    )
    assert tracks["Shift:0"] / tracks["nominal"] == pytest.approx(0.9, abs=0.006)
    assert steps["Shift:0"].GetStdDev() == pytest.approx(0.01, rel=0.02)
    assert steps["nominal"].GetStdDev() < 1e-6


def test_a_variation_of_the_weight_clusters_nothing_again(run):
    Path("Calls.h").write_text("""
struct Calls {
  struct Config {};
  static inline int count = 0;
  template <class Schema> static void describe(Schema& s) {
    s.output("total", [](const lundframe::Jets&) { return count; }, "");
  }
  explicit Calls(Config) {}
  lundframe::Jets operator()(const lundframe::Jets& jets) const { return ++count, jets; }
};""")
    lund = LundDeclusterer("Lund", lundframe.load_algorithm("Calls.h")("Calls", Jets("LundJet")))
    density = LundDensity("Measured", lund, "Input_weight", "Input_seed")
    variations = (
        WeightVariation("Times", "Input_weight", "run"),
        WeightVariation("Other", "Input_weight", "nJet", relative=False),
    )
    events = run(*variations, Filter("Qcd", "run == 21"), density)
    assert events.Calls.total[-1] == len(events)
    stored = histograms("out.root")
    np.testing.assert_array_equal(stored["variations/Times/measured"][0], 21 * stored["measured"][0])
    assert stored["variations/Other/jet_measured"][0].sum() == ak.sum(ak.num(events.LundJet) ** 2)


def test_a_variation_after_its_readers_still_reaches_them(run):
    jets = Jets("LundJet")
    events = run(*chain(jets=jets), JetVariation("Late", jets, "Input_seed", jet_scale=1.05))
    expected = ak.sum(events.Input.weight * ((events.LundJet.pt * 1.05 >= 2050) & (events.LundJet.pt * 1.05 < 4000)))
    assert read_measured("out.root", "Late").yields.jets.sum() == pytest.approx(expected)
