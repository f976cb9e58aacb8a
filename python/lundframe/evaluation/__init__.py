"""`lundframe evaluate`: how taggers do on the outputs of jobs. Each kind gives a Report."""

from lundframe.evaluation.contributions import contributions
from lundframe.evaluation.maps import maps
from lundframe.evaluation.report import Report
from lundframe.evaluation.resilience import resilience
from lundframe.evaluation.roc import roc
from lundframe.evaluation.scores import Scores, read_scores
from lundframe.evaluation.sculpting import sculpting

__all__ = ["Report", "Scores", "contributions", "maps", "read_scores", "resilience", "roc", "sculpting"]
