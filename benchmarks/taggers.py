"""The cost of a score beyond the declustering, beside the same network in PyTorch called jet by jet."""

from __future__ import annotations

import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import torch

from benchmarks.common import HERE, dijets, judged, print_table
from lundframe import Jets, Job, LikelihoodTagger, LundDeclusterer, OnnxTagger, Spra, TaggerFeatures, interpreter
from lundframe.training import shards
from lundframe.training.fitting import NETWORKS

_ENTRIES = 1000


def _in_event_loop(tagger: Any, path: Path) -> float:
    """Microseconds a jet, features included."""
    frame = tagger.inputs[0].apply(interpreter.root().RDataFrame("Events", str(path)).Range(_ENTRIES))
    interpreter.include(HERE / "taggers.h")
    return float(getattr(interpreter.root(), f"time{type(tagger).__name__}")(frame, tagger.model))


@torch.inference_mode()
def _in_pytorch(kind: str, jets: shards.Batch) -> float:
    """The same from NumPy to a float, but with the features given. The weights do not matter to the time."""
    torch.set_num_threads(1)
    network = NETWORKS[kind]().eval()
    inputs = [jets.take(np.array([i])).tables for i in range(len(jets))]
    times = []
    for _ in range(3):
        start = time.perf_counter()
        for tables in inputs:
            network(*map(torch.from_numpy, tables)).item()
        times.append(time.perf_counter() - start)
    return min(times) / len(inputs) * 1e6


def main(samples: Path) -> None:
    path, lund = dijets(samples), LundDeclusterer("Lund", Spra("Spra", Jets("LundJet")))
    features = {}
    with tempfile.TemporaryDirectory(dir=samples) as folder:
        for kind, name in (("lstm", "sequence"), ("tree", "tree")):
            job = Job(
                chain=[TaggerFeatures("Features", lund, features=name)], inputs=path, output=Path(folder, "f.root")
            )
            jets, _, events = next(shards.read_features(job.run().output, 0, "Features_pt"))
            features[kind] = jets.take(np.flatnonzero(events < _ENTRIES))

    rows = [["likelihood", f"{_in_event_loop(LikelihoodTagger('Tag', lund), path):.2f}", "", ""]]
    for kind in ("bdt", "lstm", "tree"):
        ours = _in_event_loop(OnnxTagger("Tag", lund, model=f"w_{kind}"), path)
        theirs = _in_pytorch(kind, features[kind]) if kind in features else 0
        rows.append([kind, f"{ours:.1f}", *([f"{theirs:.0f}", judged(theirs / ours, 3)] if theirs else ["", ""])])
    print_table(["Tagger", "µs a jet", "PyTorch", "Ratio"], rows)
