"""The taggers' scores in the outputs of jobs."""

from __future__ import annotations

import fnmatch
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import awkward as ak
import numpy as np

from lundframe import formats, inputs, reading
from lundframe.errors import ConfigurationError, blamed_on, suggestion
from lundframe.measurement.binning import Array
from lundframe.statistics import Estimate, Roc

_WEIGHT = "Input_weight"


@dataclass(frozen=True)
class Scores:
    """One tagger on one sample, jet by jet."""

    score: Array
    weight: Array
    #: The values of the further branch that was asked for.
    extra: Array

    def efficiency(self, cut: float) -> Estimate:
        passes, shares = self.score >= cut, self.weight / self.weight.sum()
        value = shares @ passes
        return Estimate(value, np.linalg.norm(shares * (passes - value)))


Sample = Mapping[str, Scores]


def read_scores(files: Iterable[str], taggers: Sequence[str] = ("*",), extra: str = "") -> dict[str, Scores]:
    """For each table with a `score` whose name fits one of the patterns, from all the files that have it."""
    parts: dict[str, list[list[Array]]] = defaultdict(list)
    known: set[str] = set()
    for path in inputs.resolve(files):
        with reading.opened(path) as (file, _), blamed_on(path):
            branches = file[formats.TREE].keys() if formats.TREE in file else []
            names = [branch.removesuffix("_score") for branch in branches if branch.endswith("_score")]
            known.update(names)
            for branch in filter(None, (_WEIGHT, extra)):
                if branch not in branches:
                    raise ConfigurationError(f"it has no branch {branch}{suggestion(branch, branches)}")
            for name in dict.fromkeys(name for pattern in taggers for name in fnmatch.filter(names, pattern)):
                columns = [f"{name}_score", _WEIGHT, extra or _WEIGHT]
                parts[name].append(_by_jet(file[formats.TREE].arrays(sorted(set(columns))), columns))
    for pattern in taggers:
        if not fnmatch.filter(known, pattern):
            raise ConfigurationError(f'no file has a branch "{pattern}_score"{suggestion(pattern, known)}')
    return {name: Scores(*map(np.concatenate, zip(*each, strict=True))) for name, each in parts.items()}


def _by_jet(entries: ak.Array, columns: Sequence[str]) -> list[Array]:
    try:
        aligned = ak.broadcast_arrays(*(entries[column] for column in columns))
    except ValueError:
        raise ConfigurationError(f"{columns[-1]} does not have a value for each of {columns[0]}") from None
    return [np.asarray(ak.ravel(values), dtype=float) for values in aligned]


def require_same_taggers(**samples: Sample) -> None:
    names = {name for sample in samples.values() for name in sample}
    for label, sample in samples.items():
        if missing := names - sample.keys():
            raise ConfigurationError(f"the {label.replace('_', ' ')} has no scores of {min(missing)}")


def curves(signal: Sample, background: Sample) -> dict[str, Roc]:
    require_same_taggers(signal=signal, background=background)
    found = {}
    for name, scores in signal.items():
        with blamed_on(name):
            found[name] = Roc(scores.score, background[name].score, scores.weight, background[name].weight)
    return found
