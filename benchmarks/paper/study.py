"""Samples, models and scores, each made when it is first needed."""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from benchmarks.common import LUNDFRAME, simulated
from lundframe import Filter, Job, LikelihoodTagger, OnnxTagger, evaluation, plots

_PARTONS = ("--level", "parton")
_LUNDNET = (
    *("--level", "particle", "--algorithm", "antikt", "--generator-fraction", "0.8", "--pythia", "Tune:pp = 5"),
    *(f"--pythia={particle}:mayDecay = off" for particle in (111, 511, 521, 531, 541, 5122, 5132, 5232, 5332)),
)

#: For each sample: the pt cut, the (jets, seed) of the W files and of the QCD files, and further options.
_SAMPLES: dict[str, tuple[int, list[tuple[int, int]], list[tuple[int, int]], Sequence[str]]] = {
    "training": (2000, [(310_000, 2), (190_000, 52)], [(310_000, 1), (190_000, 51)], ()),
    "test": (2000, [(50_000, 12), (150_000, 14)], [(200_000, 11)], ()),
    "partons": (2000, [(50_000, 72)], [(50_000, 71)], _PARTONS),
    "training_500": (500, [(110_000, 54)], [(110_000, 53)], ()),
    "test_500": (500, [(40_000, 6)], [(40_000, 5)], ()),
    "lundnet_training": (500, [(50_000, 82)], [(50_000, 81)], _LUNDNET),
    "lundnet_test": (500, [(20_000, 84)], [(30_000, 83)], _LUNDNET),
}


class Study:
    def __init__(self, samples: Path) -> None:
        self._samples, self._folder = samples, samples / "paper"
        self._folder.mkdir(exist_ok=True)

    def files(self, sample: str) -> list[list[Path]]:
        """Those of the W jets, and those of the QCD jets."""
        pt, *classes, options = _SAMPLES[sample]
        return [
            [simulated(self._samples, process, jets, seed, pt, *options) for jets, seed in files]
            for process, files in zip(("ww", "dijet"), classes, strict=True)
        ]

    def tagger(self, name: str, lund: Any, kind: str, *options: str, sample: str = "training") -> Any:
        """A tagger of this kind that reads `lund`. The options of its training must give the same preprocessing."""
        likelihood = kind.startswith("likelihood")
        model = self._folder / f"{sample}_{name}.{'root' if likelihood else 'onnx'}"
        if not model.exists():
            signal, background = self.files(sample)
            words = ["train", kind, "--signal", *signal, "--background", *background, "--output", model, *options]
            if likelihood:
                words += ["--set", "Train.pt_edges=200,7000"]
            subprocess.run([*LUNDFRAME, *map(str, words), "--bfloat16"], check=True, stdout=sys.stderr)
        return (LikelihoodTagger if likelihood else OnnxTagger)(name, lund, model=str(model))

    def outputs(self, name: str, chain: Sequence[Any], sample: str = "test", entries: int = 0) -> list[list[str]]:
        """The chain's output on each class, from the first `entries` of each file or else from all."""
        paths = [self._folder / f"{sample}_{name}_{process}.root" for process in ("w", "qcd")]
        first = [Filter("First", f"Input_entry < {entries}")] if entries else []
        for path, inputs in zip(paths, self.files(sample), strict=True):
            if not path.exists():
                Job(chain=[*first, *chain], inputs=inputs, output=path, drop="*Lund_*").run()
        return [[str(path)] for path in paths]

    def scores(self, name: str, chain: Sequence[Any], sample: str = "test", entries: int = 0) -> list[dict[str, Any]]:
        return [evaluation.read_scores(paths) for paths in self.outputs(name, chain, sample, entries)]

    def show(self, name: str, report: evaluation.Report) -> None:
        plots.save(report.figure, path := self._folder / f"{name}.png")
        print(f"{path}\n\n{report}", flush=True)
