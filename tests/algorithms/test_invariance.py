"""Symmetries and infrared and collinear safety, on jets drawn at random."""

import awkward as ak
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from support import oracle


@st.composite
def jets(draw):
    """Rows of pt, rapidity, phi, mass and kind. They come from a seed, since hand-picked numbers make exact ties."""
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    size = draw(st.integers(2, 300))
    distance, angle = np.exp(random.uniform(-6, 0, size)), random.uniform(0, 2 * np.pi, size)
    y, phi = (
        draw(st.floats(-2, 2)) + distance * np.sin(angle),
        draw(st.floats(-np.pi, np.pi)) + distance * np.cos(angle),
    )
    return np.column_stack(
        [np.exp(random.uniform(-1, 6, size)), y, phi, random.choice([0, 0.14, 0.94], size), random.integers(0, 3, size)]
    )


OPTIONS = st.fixed_dictionaries(
    {
        "algorithm": st.sampled_from(["cambridge", "kt", "antikt"]),
        "rescaling": st.sampled_from([None, "spra1", "spra2", "charged"]),
    }
)


def plane(rows, **options):
    pt, y, phi, mass, kind = rows.T
    mt = np.hypot(pt, mass)
    components = (pt * np.cos(phi), pt * np.sin(phi), mt * np.sinh(y), mt * np.cosh(y), kind)
    return oracle.kernel_planes(
        oracle.cartesian(*(ak.from_regular(c[np.newaxis].copy()) for c in components)), **options
    )


def above(emissions, kt):
    return emissions[emissions.kt > kt]


@given(jets(), st.floats(-10, 10), OPTIONS)
def test_rotation_in_phi(jet, angle, options):
    oracle.assert_same_planes(plane(np.add(jet, [0, 0, angle, 0, 0]), **options), plane(jet, **options))


@given(jets(), st.floats(-1.5, 1.5), OPTIONS)
def test_boost_along_the_beam(jet, rapidity, options):
    oracle.assert_same_planes(plane(np.add(jet, [0, rapidity, 0, 0, 0]), **options), plane(jet, **options))


@given(jets(), st.randoms(use_true_random=False), OPTIONS)
def test_order_of_particles(jet, random, options):
    order = np.random.default_rng(random.getrandbits(32)).permutation(len(jet))
    oracle.assert_same_planes(plane(jet[order], **options), plane(jet, **options))


@given(jets(), st.lists(st.tuples(st.floats(-1, 1), st.floats(-1, 1)), min_size=1, max_size=5))
def test_soft_additions(jet, offsets):
    soft = [[1e-12, jet[0, 1] + dy, jet[0, 2] + dphi, 0, 0] for dy, dphi in offsets]
    oracle.assert_same_planes(above(plane(np.vstack([jet, soft])), 1e-6), above(plane(jet), 1e-6))


@given(jets(), st.integers(0), st.floats(0.01, 0.99))
def test_collinear_splittings(jet, which, share):
    which %= len(jet)
    halves = [jet[which] * [part, 1, 1, part, 1] for part in (share, 1 - share)]
    split = np.vstack([np.delete(jet, which, axis=0), *halves])
    oracle.assert_same_planes(above(plane(split), 1e-6), above(plane(jet), 1e-6))
