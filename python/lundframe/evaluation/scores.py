"""The taggers' scores in the outputs of jobs."""

from __future__ import annotations

import fnmatch
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import awkward as ak
import numpy as np

from lundframe.errors import ConfigurationError, blamed_on, suggestion
from lundframe.files import formats, inputs, reading
from lundframe.statistics import Estimate, Roc
from lundframe.statistics.sample import Array, weighted

_WEIGHT = "Input_weight"


@dataclass(frozen=True)
class Scores:
    """One tagger on one sample, jet by jet."""

    score: Array
    weight: Array
    #: The values of the further branch that was asked for, if any.
    extra: Array | None = None

    def efficiency(self, cut: float, name: str = "sample") -> Estimate:
        scores, shares = weighted(name, self.score, self.weight)
        passes = scores >= cut
        value = shares @ passes
        return Estimate(value, np.linalg.norm(shares * (passes - value)))


Sample = Mapping[str, Scores]


def read_scores(files: Iterable[str], taggers: Sequence[str] = ("*",), extra: str = "") -> dict[str, Scores]:
    """For each table with a `score` whose name fits one of the patterns, from all the files that have it."""
    parts: dict[str, list[list[Array]]] = defaultdict(list)
    known: set[str] = set()
    shared = [_WEIGHT, extra] if extra else [_WEIGHT]
    for path in inputs.resolve(files):
        with reading.opened(path) as (file, _), blamed_on(path):
            tree = file.get(formats.TREE, {})
            branches = tree.keys()
            names = [branch.removesuffix("_score") for branch in branches if branch.endswith("_score")]
            known.update(names)
            for branch in shared:
                if branch not in branches:
                    raise ConfigurationError(f"it has no branch {branch}{suggestion(branch, branches)}")
            others = [tree[branch].array(array_cache=None) for branch in shared]
            for name in dict.fromkeys(name for pattern in taggers for name in fnmatch.filter(names, pattern)):
                scores = tree[f"{name}_score"].array(array_cache=None)
                try:
                    aligned = ak.broadcast_arrays(scores, *others)
                except ValueError:
                    raise ConfigurationError(f"{shared[-1]} does not have a value for each of {name}_score") from None
                parts[name].append([np.asarray(ak.ravel(values)) for values in aligned])
    for pattern in taggers:
        if not fnmatch.filter(known, pattern):
            raise ConfigurationError(f'no file has a branch "{pattern}_score"{suggestion(pattern, known)}')
    return {
        name: Scores(*(np.concatenate(column, dtype=float) for column in zip(*parts.pop(name), strict=True)))
        for name in list(parts)
    }


def require_same_taggers(**samples: Sample) -> None:
    names = {name for sample in samples.values() for name in sample}
    for label, sample in samples.items():
        if missing := names - sample.keys():
            raise ConfigurationError(f"the {label.replace('_', ' ')} has no scores of {min(missing)}")


def roc_of(name: str, signal: Sample, background: Sample) -> Roc:
    """It is several times as large as the scores, so make one at a time."""
    with blamed_on(name):
        return Roc(signal[name].score, background[name].score, signal[name].weight, background[name].weight)
