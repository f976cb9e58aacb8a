"""A model's card states its training sample, its performance, and how well the event loop reproduces its scores."""

from __future__ import annotations

import math
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from lundframe import __version__
from lundframe.errors import LundframeError
from lundframe.statistics import Roc
from lundframe.statistics.sample import Array
from lundframe.training.recipes import Training
from lundframe.training.shards import CLASSES, Batch, Shards, read_features

_EFFICIENCIES = (0.3, 0.4, 0.5, 0.7)
_BATCH = 256
_TOLERANCE = 1e-3


class Fitted(Protocol):
    #: The validation loss after each epoch or tree.
    losses: list[float]

    def scores(self, batch: Batch) -> Array: ...

    def exported(self) -> Any:
        """Returns the ONNX model."""


def figures(training: Training, jets: Shards, fitted: Fitted) -> str:
    """Returns the performance on the jets that were held back from both training and validation."""
    tested = [(fitted.scores(batch), batch.label == 1, batch.weight) for batch in jets.batches("test", _BATCH)]
    score, signal, weight = map(np.concatenate, zip(*tested, strict=True))
    roc = Roc(score[signal], score[~signal], weight[signal], weight[~signal])
    steps = (
        f"{np.argmin(fitted.losses) + 1} of {len(fitted.losses)} {'trees' if training.tagger == 'bdt' else 'epochs'}"
    )
    lines = [
        f"{training.tagger}: {training.recipe.summary}; lundframe {__version__}, seed {training.seed}",
        *(
            f"The {name} has {each.jets:,} jets from {each.pt_min:.0f} to {each.pt_max:.0f} GeV"
            for name, each in zip(CLASSES, jets.census, strict=True)
        ),
        f"The lowest validation loss was {min(fitted.losses):.5f}, after {steps}",
        f"On {len(score):,} held-back jets: AUC {roc.auc:.4f} ± {roc.auc_error:.4f}",
        "Rejection " + ", ".join(f"{v:.1f} ± {e:.1f} at {at}" for at in _EFFICIENCIES for v, e in [roc.rejection(at)]),
    ]
    return "".join(f"{line}.\n" for line in lines)


def agreement(fitted: Fitted, scored: Path) -> str:
    """Compares the scores in an output of `jobs.run_model` with those of the library that did the training."""
    differences = [
        abs(fitted.scores(jets.take(some)) - scores[some])
        for jets, scores, _ in read_features(scored, 0, "Trained_score")
        for some in np.array_split(np.arange(len(jets)), math.ceil(len(jets) / _BATCH))
    ]
    largest = max((each.max() for each in differences), default=0)
    text = f"On {sum(map(len, differences)):,} jets, the event loop's scores are within {largest:.1e} of the training's"
    if not largest < _TOLERANCE:
        raise LundframeError(f"the exported model is faulty. {text}")
    return f"{text}.\n"
