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
    "--algorithm=antikt",
    *(f"--pythia={line}" for line in Path(__file__).with_name("lundnet.cmnd").read_text().split()),
)
#: This is LundNet's generator cut of 400 GeV. The default cut gives twice as many jets in the same time.
_LOW_CUT = "--generator-fraction=0.8"

#: A file has a number of jets, a seed, and perhaps options of its own.
_File = tuple[int, int] | tuple[int, int, str]
#: For each sample: the pt cut, the W files, the QCD files, and the options of all of them.
_SAMPLES: dict[str, tuple[int, list[_File], list[_File], Sequence[str]]] = {
    "training": (2000, [(310_000, 2), (190_000, 52)], [(310_000, 1), (190_000, 51)], ()),
    "test": (2000, [(50_000, 12), (150_000, 14)], [(200_000, 11)], ()),
    "partons": (2000, [(50_000, 72)], [(50_000, 71)], _PARTONS),
    "training_500": (500, [(110_000, 54)], [(110_000, 53)], ()),
    "test_500": (500, [(40_000, 6)], [(40_000, 5)], ()),
    "lundnet_training": (
        500,
        [(40_000, 82, _LOW_CUT), (130_000, 86), (130_000, 88)],
        [(40_000, 81, _LOW_CUT), (130_000, 85), (130_000, 87)],
        _LUNDNET,
    ),
    "lundnet_test": (500, [(20_000, 84)], [(30_000, 83)], (*_LUNDNET, _LOW_CUT, "--level=particle")),
}


class Study:
    def __init__(self, samples: Path) -> None:
        self._samples, self._folder = samples, samples / "paper"
        self._folder.mkdir(exist_ok=True)

    def files(self, sample: str) -> list[list[Path]]:
        """Those of the W jets, and those of the QCD jets."""
        pt, *classes, options = _SAMPLES[sample]
        return [
            [simulated(self._samples, process, jets, seed, pt, *options, *own) for jets, seed, *own in files]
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
