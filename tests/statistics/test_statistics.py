import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lundframe import ConfigurationError
from lundframe.statistics import Roc, auc_bound, topics, unmix

samples = st.lists(st.tuples(st.integers(-3, 3), st.integers(1, 4)), min_size=1, max_size=12).map(np.transpose)


@given(samples, samples)
def test_auc_counts_pairs_and_weights_repeat_values(signal, background):
    roc = Roc(signal[0], background[0], signal[1], background[1])
    s, b = np.repeat(*signal), np.repeat(*background)
    assert roc.auc == pytest.approx(np.mean(np.sign(s[:, None] - b) + 1) / 2)
    assert roc.auc == pytest.approx(1 - np.trapezoid(*roc.curve[::-1]))
    efficiencies = [0.1, 0.5, 1]
    np.testing.assert_allclose(roc.rejection(efficiencies).value, Roc(s, b).rejection(efficiencies).value)
    for efficiency, cut in zip(efficiencies, roc.threshold(efficiencies), strict=True):
        assert np.mean(s > cut) < efficiency <= np.mean(s >= cut)


def test_ties_are_broken_at_random():
    roc = Roc([1, 1, 1, 1], [1, 0, 0, -np.inf])
    assert roc.rejection(0.5).value == pytest.approx(8)
    assert roc.significance_improvement(1).value == pytest.approx(2)
    assert Roc([2, 3], [0, 1]).rejection(1) == (np.inf, np.inf)


def test_negative_weights_cancel():
    roc = Roc([3, 2, 2, 1], [2.5, 2.5, 1.5, 0], [1, 1, -1, 1], [-1, 1, 1, 1])
    assert (roc.auc, roc.rejection(1).value) == pytest.approx((0.75, 2))


def test_errors_are_the_spread_of_repeated_samples():
    random = np.random.default_rng(1)
    found = []
    for _ in range(400):
        roc = Roc(random.normal(1, 1, 1000), random.normal(0, 1, 2000), *map(random.random, (1000, 2000)))
        found.append(
            [(roc.auc, roc.auc_error), roc.rejection(0.5), roc.significance_improvement(0.7), *roc.reducibility(0.2)]
        )
    values, errors = np.transpose(found, (2, 0, 1))
    np.testing.assert_allclose(errors.mean(axis=0), values.std(axis=0), rtol=0.12)


def test_casimir_scaling_has_the_figures_of_the_lectures():
    """Eqs. 4.28, 4.30 and 4.34, with gluons as the signal."""
    quark = (np.arange(100_000) + 0.5) / 100_000
    roc = Roc(quark ** (4 / 9), quark)
    assert roc.auc == pytest.approx(9 / 13, abs=1e-4)
    assert roc.significance_improvement(np.linspace(0.1, 1, 91)).value.max() == pytest.approx(1.13, abs=0.005)
    gluon_factor, quark_factor = roc.reducibility()
    assert (gluon_factor.value, quark_factor.value) == pytest.approx((4 / 9, 0), abs=0.004)
    assert auc_bound(4 / 9, 0) == pytest.approx(7 / 9)


def test_samples_that_do_not_overlap_are_irreducible():
    factors = [factor.value for factor in Roc(np.arange(50_000), -1 - np.arange(30_000)).reducibility()]
    assert (factors, auc_bound(*factors)) == ([0, 0], 1)


def test_a_likelihood_with_two_values_reaches_the_bound():
    roc = Roc([1, 0], [1, 0], [0.7, 0.3], [0.2, 0.8])
    assert auc_bound(*(factor.value for factor in roc.reducibility())) == pytest.approx(roc.auc)


@pytest.mark.parametrize("fractions", [(0.8, 0.3), (0.3, 0.8)])
def test_topics_of_two_mixtures(fractions):
    random = np.random.default_rng(2)
    first, second = (random.poisson(np.where(random.random(200_000) < share, 8, 18)) for share in fractions)
    edges = np.arange(0, 31, 5) - 0.5
    truth = [np.histogram(random.poisson(mean, 2_000_000), edges)[0] / 2e6 for mean in (8, 18)]
    found, known = topics(first, second, edges), unmix(first, second, edges, fractions)
    assert found.quark_fractions == pytest.approx(fractions, abs=0.015)
    np.testing.assert_allclose([found.quark.value, found.gluon.value], truth, atol=0.015)
    for estimate, expected in zip((known.quark, known.gluon), truth, strict=True):
        assert np.all((np.abs(estimate.value - expected) < 4 * estimate.error) & (estimate.error < 0.003))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Roc([], [1]), "the signal is empty"),
        (lambda: Roc([[1], [1, 2]], [1]), "flatten them"),
        (lambda: Roc([1], [np.nan]), "1 of the values of the background are NaN"),
        (lambda: Roc([1], [1], [1, 2]), "has 1 values, but weights"),
        (lambda: Roc([1], [1], [-1]), "sum to -1"),
        (lambda: Roc([1], [1]).rejection([0.5, 50]), "an efficiency is 50"),
        (lambda: Roc([1], [1]).threshold(0), "an efficiency is 0"),
        (lambda: auc_bound(2, 0), "factor is 2"),
        (lambda: topics([1, 2], [1, 2], [0, 3]), "do not differ"),
        (lambda: unmix([1], [2], [0, 3], (0.5, 0.5)), "must differ"),
        (lambda: unmix([1], [2], [3, 0], (0.2, 0.5)), "rise"),
    ],
)
def test_bad_input(call, cause):
    with pytest.raises(ConfigurationError, match=cause):
        call()
