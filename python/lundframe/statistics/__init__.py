"""How well a score separates two samples, and what two mixed samples are made of. It needs only NumPy."""

from lundframe.statistics.roc import Estimate, Roc, auc_bound
from lundframe.statistics.topics import Topics, topics, unmix

__all__ = ["Estimate", "Roc", "Topics", "auc_bound", "topics", "unmix"]
