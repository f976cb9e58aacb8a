"""The tagging figures of arXiv:1807.04758, and Tree on samples like LundNet's.

Samples, models and scores are kept in the samples' folder, so a run can be stopped and started again.
"""

from __future__ import annotations

from pathlib import Path

from benchmarks.paper import detector, rejection, resilience
from benchmarks.paper.study import Study


def main(samples: Path) -> None:
    study = Study(samples)
    rejection.figure_10(study)
    resilience.figure_11(study)
    rejection.figure_15(study)
    detector.figure_17(study)
    detector.figure_20(study)
    rejection.lundnet(study)
