"""The taggers' scores in the outputs of jobs, on the jets that all of them have."""

from __future__ import annotations

import fnmatch
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from lundframe.errors import ConfigurationError, blamed_on, suggestion
from lundframe.evaluation.alignment import AlignedJets, Integers, aligned_jets
from lundframe.files import inputs, reading, records
from lundframe.files.samples import scales_of
from lundframe.statistics import Estimate, Roc
from lundframe.statistics.sample import Array, weighted

#: A tagger gives this score to a jet that it cannot judge.
UNSCORED = -999

_WEIGHT = "Input_weight"
_EVENT = ("Input_file", "Input_entry")


@dataclass(frozen=True)
class Scores:
    """One tagger on one sample, jet by jet."""

    score: Array
    weight: Array
    #: The values of the further branch that was asked for, if any.
    extra: Array | None = None
    #: The tagger's step in each job that made the scores.
    sources: Sequence[records.Result] = ()
    #: The steps and properties in which those jobs, and those of other samples, are meant to differ.
    may_differ: Collection[str] = ()
    #: The jets' pt, if that was asked for.
    pt: Array | None = None

    def masses(self) -> Array:
        if self.extra is None:
            raise ConfigurationError('the sample has no masses: read it with extra="LundJet_mass"')
        return self.extra

    def pts(self) -> Array:
        if self.pt is None:
            raise ConfigurationError('the sample has no pt: read it with pt="LundJet_pt"')
        return self.pt

    def of(self, jets: NDArray[np.bool_]) -> Scores:
        """The same for some of the jets."""
        extra, pt = (None if each is None else each[jets] for each in (self.extra, self.pt))
        return replace(self, score=self.score[jets], weight=self.weight[jets], extra=extra, pt=pt)

    def efficiency(self, cut: float, name: str = "sample") -> Estimate:
        scores, shares = weighted(name, self.score, self.weight)
        passes = scores >= cut
        value = shares @ passes
        return Estimate(value, np.linalg.norm(shares * (passes - value)))


Sample = Mapping[str, Scores]
#: A value is inside if it is at least the first number, and below the second.
Window = Sequence[float]


def _inside(values: Array, window: Window) -> NDArray[np.bool_]:
    low, high = window
    if not low < high:
        raise ConfigurationError(f"a window is from {low:g} to {high:g} GeV, but must end above its start")
    return (values >= low) & (values < high)


def in_pt_window(sample: Sample, window: Window) -> dict[str, Scores]:
    """Leaves out the jets outside the window, so that efficiencies are shares of those inside."""
    return {name: jets.of(_inside(jets.pts(), window)) for name, jets in sample.items()}


def in_mass_window(sample: Sample, window: Window) -> dict[str, Scores]:
    return {name: jets.of(_inside(jets.masses(), window)) for name, jets in sample.items()}


def with_mass_window(sample: Sample, window: Window) -> dict[str, Scores]:
    """Makes the window a part of each tagger: the jets outside it still count, and fail every cut."""
    return {
        name: replace(jets, score=np.where(_inside(jets.masses(), window), jets.score, UNSCORED))
        for name, jets in sample.items()
    }


def read_scores(
    files: Iterable[str],
    taggers: Sequence[str] = ("*",),
    extra: str = "",
    may_differ: Collection[str] = (),
    pt: str = "",
) -> dict[str, Scores]:
    """Reads each branch NAME_score whose NAME fits one of the patterns, for the jets that all of those have.

    A jet that a model did not score is left out for every tagger. Outputs of the same input are joined jet by jet.
    The weights of a sample's output are multiplied by its scale.
    """
    shared = [_WEIGHT, *filter(None, (extra, pt))]
    parts: list[AlignedJets] = []
    sources: dict[str, list[records.Result]] = defaultdict(list)
    known: set[str] = set()
    models: set[str] = set()
    paths = inputs.resolve(files)
    for path, scale in zip(paths, scales_of(paths), strict=True):
        counts = reading.read_metadata(path).counts
        with reading.opened(path) as (file, jobs), blamed_on(path):
            tree = reading.tree_in(file, jobs)
            branches = reading.stored_names(tree.keys(), jobs[0])
            names = [branch.removesuffix("_score") for branch in branches if branch.endswith("_score")]
            known.update(names)
            for branch in shared:
                if branch not in branches:
                    raise ConfigurationError(f"it has no branch {branch}{suggestion(branch, branches)}")
            if chosen := list(dict.fromkeys(name for pattern in taggers for name in fnmatch.filter(names, pattern))):
                others = [*shared, *(branch for branch in _EVENT if branch in branches)]
                parts.append(aligned_jets(tree, jobs[0], [f"{name}_score" for name in chosen], others))
                parts[-1].values[_WEIGHT] = parts[-1].values[_WEIGHT] * scale
            for name in chosen:
                steps = ((job, records.owner_of(f"{name}_score", records.steps_of(job))) for job in jobs)
                sources[name] += [records.Result(path, job, step) for job, step in steps if step]
            models.update(name for name in chosen if f"{name}.outside_range" in counts)
    for pattern in taggers:
        if not fnmatch.filter(known, pattern):
            raise ConfigurationError(f'no file has a branch "{pattern}_score"{suggestion(pattern, known)}')

    values, present = _joined(parts, [*shared, *(f"{name}_score" for name in sources)])
    common = np.logical_and.reduce([present[f"{name}_score"] for name in sources])
    for name in models:
        common &= values[f"{name}_score"] != UNSCORED
    if len(common) and not common.any():
        raise ConfigurationError(f"no jet has a score from each of {', '.join(sources)}; choose some with --taggers")
    weight, further, pts = values[_WEIGHT][common], *(values[each][common] if each else None for each in (extra, pt))
    return {
        name: Scores(values[f"{name}_score"][common], weight, further, sources[name], may_differ, pts)
        for name in sources
    }


def _joined(parts: Sequence[AlignedJets], branches: Sequence[str]) -> tuple[dict[str, Array], dict[str, Array]]:
    """Returns each branch with a row for each distinct jet, and for each branch which of those jets have a value."""
    collections = [part.collection for part in parts]
    keys = [_identities(part, number, collections.index(part.collection)) for number, part in enumerate(parts)]
    _, first, jet = np.unique(np.concatenate(keys), axis=0, return_index=True, return_inverse=True)
    in_order = np.argsort(np.argsort(first))[jet.ravel()]
    values = {branch: np.zeros(len(first)) for branch in branches}
    present = {branch: np.zeros(len(first), bool) for branch in branches}
    for part, rows in zip(parts, np.split(in_order, np.cumsum([len(each) for each in keys])[:-1]), strict=True):
        for branch in part.values.keys() & values.keys():
            values[branch][rows], present[branch][rows] = part.values[branch], True
    return values, present


def _identities(part: AlignedJets, number: int, collection: int) -> Integers:
    """A row of integers for each jet. The jets of an output that does not name its events match no others."""
    event = [part.values[b] for b in _EVENT] if part.values.keys() >= {*_EVENT} else [-1 - number, part.event]
    columns = np.broadcast_arrays(*event, collection, part.position)
    return np.stack([column.astype(np.int64) for column in columns], axis=1)


def require_same_taggers(**samples: Sample) -> None:
    """Refuses samples unless each has every tagger, with the same model, preprocessing and selection of jets."""
    for name in sorted({name for sample in samples.values() for name in sample}):
        for label, sample in samples.items():
            if name not in sample:
                raise ConfigurationError(f"the {label.replace('_', ' ')} has no scores of {name}")
        if sources := [source for sample in samples.values() for source in sample[name].sources]:
            may_differ = [each for sample in samples.values() for each in sample[name].may_differ]
            with blamed_on(name):
                records.require_alike(sources, records.Aspect.NONE, may_differ)


def roc_of(name: str, signal: Sample, background: Sample) -> Roc:
    """A curve is several times as large as its scores, so make one at a time."""
    with blamed_on(name):
        return Roc(signal[name].score, background[name].score, signal[name].weight, background[name].weight)


def cut_at(name: str, curve: Roc, efficiency: float) -> float:
    """The lowest score that passes at this signal efficiency. No cut lets a jet without a score pass."""
    if (cut := float(curve.threshold(efficiency))) == UNSCORED:
        raise ConfigurationError(
            f"{name} gives too few signal jets a score to reach an efficiency of {efficiency:g}; "
            "lower --efficiency, or choose others with --taggers"
        )
    return cut


def cut_at_mistag(name: str, background: Scores, mistag: float) -> float:
    """The lowest score that passes at this mistag rate, which is the background's efficiency."""
    if not 0 < mistag < 1:
        raise ConfigurationError(f"the mistag rate is {mistag:g}, but must be between 0 and 1")
    with blamed_on(name):
        scores, shares = weighted("background", background.score, background.weight)
    falling = np.argsort(-scores)
    if (cut := float(scores[falling[np.argmax(np.cumsum(shares[falling]) >= mistag - 1e-12)]])) == UNSCORED:
        raise ConfigurationError(
            f"{name} passes {shares @ (scores != UNSCORED):.3g} of the background with no cut on its score, "
            f"and so cannot reach a mistag rate of {mistag:g}; lower --mistag"
        )
    return cut
