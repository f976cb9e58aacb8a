"""What each emission of one jet contributes to its likelihood."""

from __future__ import annotations

import math

import awkward as ak
import numpy as np

from lundframe.errors import ConfigurationError, suggestion
from lundframe.evaluation.report import Report
from lundframe.evaluation.scores import UNSCORED
from lundframe.files import reading
from lundframe.plots import diagram, style


def contributions(path: str, entry: int = 0, jet: int = 0, tagger: str = "", title: str = "") -> Report:
    """Draws one jet's Lund diagram with what each emission adds to the score. By default it takes the first tagger."""
    chain = reading.read_metadata(path).jobs[0]["chain"]
    tables = {
        each["name"]: each["inputs"][0]
        for each in chain
        if {f"{each['name']}_score", f"{each['name']}_contribution"} <= set(each["branches"])
    }
    if not tables:
        raise ConfigurationError(
            f"{path} has no score with its contributions: run it with a LikelihoodTagger's contributions=true"
        )
    if (tagger := tagger or next(iter(tables))) not in tables:
        raise ConfigurationError(f'{path} has no contributions of "{tagger}"{suggestion(tagger, tables)}')
    figure = diagram(path, entry, jet, tables[tagger], title)

    [event] = reading.read(path, entry, entry + 1)
    planes, score = event[tables[tagger]], float(event[tagger].score[jet])
    if score == UNSCORED:
        raise ConfigurationError(
            f"{tagger} gave jet {jet} of entry {entry} no score; choose one within its model's range"
        )
    rows = ak.to_numpy(planes[jet])
    terms = np.asarray(event[tagger].contribution)[ak.sum(ak.num(planes[:jet])) :][: len(rows)]
    points = [(-math.log(r["delta"]), math.log(r["kt"]), t) for r, t in zip(rows, terms, strict=True) if t and r["kt"]]
    with style.styled():
        [axes] = figure.axes
        for x, y, term in points:
            axes.annotate(f"{term:+.2f}", (x, y), (6, 6), textcoords="offset points", fontsize=12)
        axes.set_title(f"{axes.get_title('left')}: score {score:.2f}")
    table = [[str(number + 1), *(f"{value:.2f}" for value in point)] for number, point in enumerate(points)]
    totals = [["the other terms", "", "", f"{score - terms.sum():.2f}"], ["score", "", "", f"{score:.2f}"]]
    return Report(figure, [["Emission", "ln 1/Δ", "ln kt", "Contribution"], *table, *totals])
