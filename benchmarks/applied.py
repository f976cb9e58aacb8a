"""The job of options/lund.py in a user's own RDataFrame.

    python -m benchmarks.applied OUTPUT INPUT...

Prints the seconds that each input took.
"""

from __future__ import annotations

import sys
import time

from benchmarks.handwritten import with_input_columns
from lundframe import Jets, LundDeclusterer
from lundframe.backend import interpreter


def main(output: str, *inputs: str) -> None:
    root = interpreter.root()
    options = root.RDF.RSnapshotOptions()
    options.fCompressionAlgorithm, options.fCompressionLevel = root.RCompressionSetting.EAlgorithm.kZSTD, 1
    for path in inputs:
        start = time.perf_counter()
        frame = LundDeclusterer("Lund", Jets("LundJet")).apply(root.RDataFrame("Events", path))
        frame = with_input_columns(frame, weighted=True)
        frame.Snapshot("lund", output, "^((Input|Lund|LundJet)_[a-z].*|run|event|genWeight)$", options)
        print(time.perf_counter() - start)


if __name__ == "__main__":
    main(*sys.argv[1:])
