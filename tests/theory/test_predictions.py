"""The formulas against one another and the papers' figures; then emissions drawn from them, through real algorithms."""

import awkward as ak
import numpy as np
import pytest
from scipy import integrate, stats

from lundframe import (
    Angularities,
    Charge,
    ChargeMultiplicityTagger,
    ColourFlowTagger,
    ConfigurationError,
    HadronMultiplicityTagger,
    HardestSplitting,
    IteratedSoftDrop,
    Jets,
    LundDeclusterer,
    LundDensity,
    LundMultiplicityTagger,
    NSubjettiness,
    UpDownTagger,
    plots,
    theory,
)
from lundframe.measurement import read_density
from lundframe.statistics import Roc
from lundframe.theory import C_A, C_F, Coupling, Kno, Sudakov
from support import files

JET_PT = 1000.0


def test_the_density_and_its_limits():
    coupling = Coupling()
    assert coupling(91.1876) == pytest.approx(0.118)
    assert np.isnan(coupling(coupling.pole / 2))
    z = 0.2
    splitting = sum((1 + (1 - x) ** 2) / x for x in (z, 1 - z))
    assert theory.lund_density(0.1, 20, 1000) == pytest.approx(coupling(20) * C_F / np.pi * z * splitting)
    assert theory.lund_density(0.1, 51, 1000) == 0
    for share, casimir in ((1, C_F), (0, C_A), (0.5, 13 / 6)):
        soft = 2 * coupling(5) * casimir / np.pi
        assert (theory.lund_density(0.5, 5, 1e8, share), theory.soft_density(5, share)) == pytest.approx((soft, soft))
    # The hard part of a gluon's splitting functions sums to the beta function.
    hard = integrate.quad(lambda x: theory.first_order(1, x, 0) / x - 4 * C_A / x, 0, 0.5)[0] - 4 * C_A * np.log(2)
    assert hard == pytest.approx(-4 * np.pi * coupling.b0)


def test_the_second_order():
    assert theory.second_order(0.1, 0.1 * np.exp(-3), "kt") == pytest.approx(-4 * C_F**2 * 9)
    assert theory.second_order(0.1, 0.1 * np.exp(-3), "antikt") == pytest.approx(8 * C_F * C_A * 9)
    # Eq. 11 is what Eq. 5 adds to Eq. 8 as the coupling runs down from the jet's pt.
    weak, kappa = 0.01 / (2 * np.pi), np.exp(-4)
    excess = theory.lund_density(0.1, kappa * 91.1876, 91.1876, coupling=Coupling(0.01)) - weak * theory.first_order(
        0.1, kappa
    )
    assert excess == pytest.approx(weak**2 * theory.second_order(0.1, kappa), rel=0.06)


@pytest.mark.parametrize("coupling", [Coupling(), Coupling(0.1, running=False)])
def test_the_mean_multiplicity_is_the_integral_of_the_density(coupling):
    top = np.log(500 * 0.4)
    area = integrate.quad(lambda u: theory.soft_density(np.exp(u), 0, coupling) * (top - u), np.log(2), top)[0]
    assert theory.mean_lund_multiplicity(500, 2, C_A, 0.4, coupling) == pytest.approx(area)


def test_the_distributions():
    tau, n = np.array([1e-4, 0.1, 1]), np.array([0, 5, 40, 1e4])
    assert Sudakov(C_A).cumulative(tau) == pytest.approx(Sudakov(C_F).cumulative(tau) ** (9 / 4))
    for shape in (Sudakov(C_A, 0.2, 2), Sudakov(n=2)):
        assert integrate.quad(shape.density, 0.01, 0.1)[0] == pytest.approx(np.diff(shape.cumulative([0.01, 0.1]))[0])
    for k in (1, 6.5, 300):
        gamma = stats.gamma(k, scale=30 / k)
        np.testing.assert_allclose([Kno(30, k).density(n), Kno(30, k).cumulative(n)], [gamma.pdf(n), gamma.cdf(n)])
    np.testing.assert_allclose(theory.poisson(n, 4), stats.poisson.pmf(n, 4))


def test_the_curves_have_the_figures_of_the_lectures():
    assert theory.casimir_roc().auc == pytest.approx(C_A / (C_A + C_F), abs=1e-5)
    assert theory.casimir_roc().rejection([0.1, 0.5]) == pytest.approx(np.array([0.1, 0.5]) ** -2.25, rel=1e-4)
    assert theory.casimir_roc(2).auc == pytest.approx(1 - C_F**2 * (3 * C_A + C_F) / (C_A + C_F) ** 3, abs=1e-5)
    assert theory.higgs_roc().auc == pytest.approx(9 / 16)
    assert theory.kno_roc().auc == pytest.approx(stats.beta.cdf(9 / 13, 10, 10), abs=1e-5)
    assert round(theory.kno_roc().auc, 2) == 0.96
    difference = stats.skellam(6, 8 / 3)
    assert theory.poisson_roc().auc == pytest.approx(difference.sf(0) + difference.pmf(0) / 2)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: theory.lund_density(0, 1, 100), "delta is 0, but must be above 0"),
        (lambda: theory.soft_density(5, 80), "quark_fraction is 80"),
        (lambda: theory.second_order(1, 0.1, "anti-kt"), 'did you mean "antikt"'),
        (lambda: theory.mean_lund_multiplicity(100, 0.01), "kt_min is 0.01, but must be above 0.08"),
        (lambda: Sudakov().cumulative([0.5, 2]), "tau is 2"),
        (lambda: Coupling(np.nan), "alpha_s is nan"),
    ],
)
def test_bad_arguments(call, cause):
    with pytest.raises(ConfigurationError, match=cause):
        call()


def reader(**particles):
    """Of [jet, particle], with one jet an entry."""
    files.write_tree("in.root", {"p": ak.zip(particles)})
    return Jets("LundJet", **{name: f"p_{name}" for name in particles})


def soft_collinear(jets, densities, z_range, angle_range, seed):
    """So many jets for each density: a hard particle, with emissions that are even in ln(1/z), ln(1/θ) and azimuth."""
    random = np.random.default_rng(seed)
    counts = random.poisson(np.repeat(densities, jets) * np.ptp(z_range) * np.ptp(angle_range))
    z, angle = (np.exp(-random.uniform(*limits, counts.sum())) for limits in (z_range, angle_range))
    offset = angle * np.exp(2j * np.pi * random.random(counts.sum()))

    def after(hard, emitted):
        return ak.unflatten(np.insert(emitted, np.cumsum(counts) - counts, hard), counts + 1)

    return reader(pt=JET_PT * after(1, z), eta=after(0, offset.real), phi=after(0, offset.imag))


def test_the_plane_is_flat_and_its_integral_is_the_mean_of_iterated_soft_drop(run):
    """The coupling is weak, so that emissions seldom cluster with each other."""
    density = float(theory.soft_density(1, coupling=Coupling(0.01, running=False)))
    lund = LundDeclusterer("Lund", soft_collinear(100_000, [density], (4, 8), (0, 12), seed=1))

    def binned(folder, **bins):
        return LundDensity(folder, lund, "Input_weight", "Input_seed", folder=folder.lower(), **bins)

    events = run(
        binned("Flat", variable="z", angle_edges=[0, 4, 8, 12], edges=[4.1, 6, 7.9]),
        binned("Passing", variable="kappa", angle_edges=[-1, 30], edges=[-12, 0]),
        IteratedSoftDrop("Iterated", lund, beta=-1, z_cut=np.exp(-12)),
        inputs="in.root",
    )
    flat, mean = read_density("out.root:flat"), ak.mean(events.Iterated.multiplicity)
    assert np.all(np.abs(flat.values - density) < 3 * flat.errors[0])
    assert np.all(flat.errors < 0.015 * density)
    assert mean == pytest.approx(read_density("out.root:passing").emissions_per_jet()[0], rel=1e-9)
    assert mean == pytest.approx(density * 4 * 6, rel=0.02)


def test_casimir_scaling(run):
    """The logarithms are large, so that one emission sets each value, as the double-logarithmic limit has it."""
    alpha_s, count = 0.01, 20_000
    densities = [theory.soft_density(1, share, Coupling(alpha_s, running=False)) for share in (1, 0)]
    jets = soft_collinear(count, densities, (5, 50), (0, 28), seed=2)
    hardest = HardestSplitting("Hardest", LundDeclusterer("Lund", jets))
    events = run(Angularities("Shape", jets, beta=[1]), NSubjettiness("Tau", jets), hardest, inputs="in.root")
    for values, auc in ((events.Shape.kappa1_beta1, 0.692), (events.Hardest.kt, 0.692), (events.Tau.tau2, 0.774)):
        assert Roc(*-ak.to_numpy(values).reshape(2, count)).auc == pytest.approx(auc, abs=0.008)

    cuts = np.exp(-np.array([10, 15, 25]))
    for n in (1, 2):
        for values, casimir in zip(ak.to_numpy(events.Tau[f"tau{n}"]).reshape(2, count), (C_F, C_A), strict=True):
            below = np.mean(values[:, None] < cuts * np.exp(-5), axis=0)  # z starts there
            np.testing.assert_allclose(below, Sudakov(casimir, alpha_s, n=n).cumulative(cuts), atol=0.03)


def test_higgs_against_gluons_at_leading_order(run):
    z, chance = np.random.default_rng(3).random((2, 100_000))
    higgs, gluon = z[:40_000], z[40_000:][chance[40_000:] < (z**2 + (1 - z) ** 2)[40_000:]]
    z = ak.from_regular(np.column_stack([shares := np.concatenate([higgs, gluon]), 1 - shares]))
    jets = reader(pt=JET_PT * z, eta=0 * z, phi=0.3 * ak.local_index(z))
    found = run(ColourFlowTagger("Higgs", LundDeclusterer("Lund", jets), z_cut=0), inputs="in.root").Higgs
    assert Roc(*np.split(ak.to_numpy(found.score)[:, 0], [len(higgs)])).auc == pytest.approx(9 / 16, abs=0.005)
    assert ak.all(found.emission == 0)


def test_a_singlet_radiates_between_its_quarks(run):
    """Quarks at φ = ±0.1, and a gluon: between them, beside each, on the circle through both, far off, too soft."""
    gluons = np.array([(0, 0.01), (0.02, 0.12), (0.03, -0.14), (0.06, 0.08), (0.7, 0), (0.1, 0)])
    pt = [[600, 400, soft] for soft in (0.05, 0.1, 0.1, 0.1, 0.1, 1e-3)]
    jets = reader(pt=pt, eta=[[0, 0, y] for y, _ in gluons], phi=[[0.1, -0.1, phi] for _, phi in gluons])
    found = run(ColourFlowTagger("Higgs", LundDeclusterer("Lund", jets), kt_min=1e-3), inputs="in.root").Higgs[:, 0]
    product = np.sum((gluons - (0, 0.1)) * (gluons - (0, -0.1)), axis=1)  # θ θ' cos φ
    np.testing.assert_allclose(found.emission, [*-np.log1p(C_A / C_F * product / 0.2**2)[:5], 0], atol=1e-5)
    np.testing.assert_allclose(found.score - found.emission, -np.log(1.5 * (0.36 + 0.16)), atol=1e-3)
    assert found.emission[0] > 0 > found.emission[4]


def test_scores_are_ratios_of_the_predicted_distributions(run, lund):
    [jets] = lund.inputs
    means = {"quark_mean": 40, "gluon_mean": 70, "k": 6}
    events = run(
        LundMultiplicityTagger("ByEmissions", lund, kt_min=2, radius=0.8, alpha_s=0.13),
        HadronMultiplicityTagger("ByHadrons", jets, **means),
        ChargeMultiplicityTagger("ByCharge", jets, quark_charge=0.5, **means),
        UpDownTagger("Up", jets),
        UpDownTagger("Corrected", jets, z_variance=2),
        Charge("Charge", jets, kappa=0.3),
    )
    k = ak.flatten(ak.sum((events.Lund.kt >= 2) & (events.Lund.delta <= 0.8), axis=2))
    pt, n, q = (
        ak.to_numpy(ak.flatten(v)) * 1.0 for v in (events.LundJet.pt, events.LundJet.nConstituents, events.Charge.value)
    )
    quark, gluon = (theory.poisson(k, theory.mean_lund_multiplicity(pt, 2, c, 0.8, Coupling(0.13))) for c in (C_F, C_A))

    def gaussian(charge):
        return stats.norm.pdf(q, charge * n**-0.3, np.sqrt(2 / 3 * n**0.4))

    hadrons, up = Kno(40, 6).density(n) / Kno(70, 6).density(n), gaussian(2 / 3) / gaussian(-1 / 3)
    ratios = {
        "ByEmissions": quark / gluon,
        "ByHadrons": hadrons,
        "ByCharge": hadrons * gaussian(0.5) / gaussian(0),
        "Up": up,
        "Corrected": up * np.exp(0.3 / (4 * n) * (0.3 + 3 * n**0.3 * q * (1 - 0.9)) * 2),
    }
    for name, ratio in ratios.items():
        np.testing.assert_allclose(ak.flatten(events[name].score), np.log(ratio), atol=1e-5, err_msg=name)
    with pytest.raises(ConfigurationError, match=r"the coupling's pole is 0\.087.*, but must be below kt_min"):
        run(LundMultiplicityTagger("ByEmissions", lund, kt_min=0.05))


def test_the_prediction_on_slices(run, lund, fails):
    from lundframe.commands.cli import main

    axes = {"kt": np.log([0.5, 5, 10]), "kappa": np.log([0.5, 5, 10]) - np.log(2000), "z": np.log([20, 40, 400])}
    run(
        *(
            LundDensity(
                name.title(),
                lund,
                "Input_weight",
                "Input_seed",
                folder=name,
                variable=name,
                edges=list(edges),
                radius=0.5,
                angle_edges=[1.6094, 1.6095, 3],
            )
            for name, edges in axes.items()
        )
    )
    # At Δ = 0.1, each has one bin from 5 to 10 GeV, and one that reaches below 1 GeV.
    expected = integrate.quad(lambda u: theory.lund_density(0.1, np.exp(u), 2000, 0.8), *np.log([5, 10]))[0] / np.log(2)
    for name in axes:
        values = plots.predicted(read_density(f"out.root:{name}").binning, 2000, 0.8).values[0, :, 0]
        assert np.sort(values) == pytest.approx([expected, np.nan], rel=1e-4, nan_ok=True)
    words = ["plot", "slices", "out.root:kt", "--output", "slice.svg", "--variable"]
    assert main([*words, "2", "--predict", "2000", "--quark-fraction", "0.8"]) == 0
    with open("slice.svg") as picture:
        assert "Leading order" in picture.read()
    assert "this slice has no such bin" in fails(*words, "0", "--predict", "2000")
    assert "need --predict" in fails(*words, "2", "--alpha-s", "0.13")
