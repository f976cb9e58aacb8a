"""Sources of systematic uncertainty. Two variations whose names differ by Up and Down are one source."""

from __future__ import annotations

import fnmatch
import re
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from lundframe.errors import ConfigurationError, suggestion
from lundframe.statistics.sample import Array

_FEWEST_REPLICAS = 10


def sources_of(variations: Collection[str]) -> dict[str, list[str]]:
    """The variations of each source: the upward and the downward one, or a single one.

    Case and underscores do not count, and Dn is Down, so JESUp and jes_dn are the source JES.
    """

    def plain(name: str) -> str:
        return name.replace("_", "").lower()

    single, pairs = dict.fromkeys(variations), {}
    for name in variations:
        for found in reversed(list(re.finditer("up", name, re.IGNORECASE))):
            before, after = name[: found.start()], name[found.end() :]
            wanted = {plain(before + word + after) for word in ("down", "dn")}
            if name in single and (down := next((other for other in single if plain(other) in wanted), None)):
                source = re.sub("_+", "_", before + after).strip("_")
                is_free = source and source not in variations and source not in pairs
                pairs[source if is_free else f"{name}/{down}"] = [name, down]
                del single[name], single[down]
    return dict(sorted((pairs | {name: [name] for name in single}).items()))


def paired(shifts: Mapping[str, Array], sources: Mapping[str, Sequence[str]], bins: int) -> Array:
    """The upward and the downward shift as [bin, source, 2]. A single variation counts in both directions."""
    pairs = np.empty((bins, len(sources), 2))
    for index, (up, *down) in enumerate(sources.values()):
        pairs[:, index, 0] = shifts[up]
        pairs[:, index, 1] = shifts[down[0]] if down else -shifts[up]
    return pairs


def downward_and_upward(shifts: Array) -> Array:
    """The errors [2, ...] from the two signed shifts of each source, which are given as [..., source, 2].

    On each side, a source counts with its larger shift to that side, and the sources add in quadrature.
    """
    down, up = np.minimum(shifts.min(axis=-1), 0), np.maximum(shifts.max(axis=-1), 0)
    return np.stack([np.sqrt((side**2).sum(axis=-1)) for side in (down, up)])


def grouped(sources: Mapping[str, str], groups: Mapping[str, Collection[str]]) -> dict[str, list[str]]:
    """The sources of each group.

    `sources` gives each source's own group, which it leaves for the first of `groups` with a pattern that it matches.
    """
    chosen: dict[str, str] = {}
    for group, patterns in groups.items():
        for pattern in [patterns] if isinstance(patterns, str) else patterns:
            if not (matches := [pattern] if pattern in sources else fnmatch.filter(sources, pattern)):
                raise ConfigurationError(
                    f'the group "{group}" holds "{pattern}", which is no source{suggestion(pattern, sources)}'
                )
            chosen = dict.fromkeys(matches, group) | chosen
    members: dict[str, list[str]] = {group: [] for group in groups}
    for source, own in sources.items():
        members.setdefault(chosen.get(source, own), []).append(source)
    return {group: names for group, names in members.items() if names}


def _deviations(replicas: Array) -> tuple[Array, Array]:
    """For [replica, bin]: (value − mean) / √(n − 1), and the number n of replicas that can measure each bin."""
    known = np.isfinite(replicas)
    count = known.sum(axis=0).astype(float)
    deviations = np.where(known, replicas - np.nansum(replicas, axis=0) / np.maximum(count, 1), 0)
    return deviations / np.sqrt(np.where(count > 1, count - 1, np.nan)), count


def noise_of(replicas: Array) -> Array:
    """The statistical error of a shift in each bin, from its replicas [replica, bin]."""
    return np.asarray(np.linalg.norm(_deviations(replicas)[0], axis=0))


def scatter_of(shifts: Array, values: Array) -> Array:
    """The covariance of shifts [replica, bin], each bin over the replicas that can measure it.

    A bin that a share f of the replicas cannot measure rests on very few simulated events, and the other replicas
    understate its error: with one event they all agree. So its variance grows by f × value².
    """
    deviations, count = _deviations(shifts)
    return np.asarray(deviations.T @ deviations + np.diag((1 - count / len(shifts)) * values**2))


def significance_of(shift: Array, replicas: Array) -> float:
    """By how many standard deviations a shift as a whole stands out from its noise. It is NaN with few replicas.

    The statistic is T = Σ (shift / noise)² over the bins. Its distribution without an effect comes from the replicas'
    own deviations, each with the noise of the others, and so has the correlations between the bins. A scaled χ² with
    the same mean and variance turns T into a significance, through Wilson and Hilferty's cube root.
    """
    count, noise = len(replicas), noise_of(replicas)
    if count < _FEWEST_REPLICAS:
        return np.nan
    size = np.nanmax(np.abs(np.append(shift, 0)))
    usable = np.isfinite(replicas).all(axis=0) & np.isfinite(shift) & (noise > 1e-9 * size)
    if size == 0 or not usable.any():
        return np.inf if size > 0 and np.isfinite(replicas).all(axis=0).any() else 0.0
    squares = ((replicas - replicas.mean(axis=0))[:, usable] / noise[usable]) ** 2
    of_others = (count - 1 - squares * count / (count - 1)) / (count - 2)
    null = (squares * count / (count - 1) / np.maximum(of_others, 0.1)).sum(axis=1)
    spread = null.var(ddof=1) / (9 * null.mean() ** 2)
    root = np.cbrt(((shift / np.where(usable, noise, 1))[usable] ** 2).sum() / null.mean())
    return max(float((root - 1 + spread) / np.sqrt(spread)), 0.0)
