"""Tries a reader on a file's first entries, where the branches alone allow several readings."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from lundframe.backend import subprocesses
from lundframe.chain.readers import Jets
from lundframe.files.layouts import Reading
from lundframe.files.opening import Input
from lundframe.run.plan import Content, Counts, Outcome, Piece, Plan

ENTRIES = 1000
_FAULTS = ("broken_link", "not_finite", "empty", "closure_low", "closure_high", "above_pt_limit")


@contextmanager
def trial(plan: Plan, file: Input) -> Iterator[tuple[Outcome, str]]:
    """Runs a plan on the first entries. Gives the outcome and the path of the output, which is removed afterwards."""
    plan.check(file)
    with tempfile.TemporaryDirectory(prefix="lundframe-") as folder:
        piece = Piece(file, 0, min(file.entries, ENTRIES))
        yield subprocesses.isolated(plan.task(piece, folder, "trial.root")), f"{folder}/trial.root"


def _faults(reader: Jets, reading: Reading, counts: Counts) -> float:
    """The number of faulty jets. Ids among which there is no photon were never filled, which counts as half a jet."""
    unfilled_ids = bool(reading.get("pdg_id")) and counts[f"{reader.name}.photons"] == 0
    return sum(counts[f"{reader.name}.{fault}"] for fault in _FAULTS) + unfilled_ids / 2


def proven_reading(reader: Jets, inputs: Sequence[Input]) -> int | None:
    """The position of the reading with the fewest faulty jets, in the first input that has any jets, if one has."""
    readings = reader.source(inputs[0].columns).readings
    if len(readings) == 1:
        return 0
    plans: dict[int, Plan] = {}
    for file in inputs:
        faults = []
        for reading, values in enumerate(readings):
            if reading not in plans:
                plans[reading] = Plan([reader], file.columns, {reader.name: reading}, Content(drop=["*"]))
            with trial(plans[reading], file) as (outcome, _):
                counts = outcome.counts
            if counts[f"{reader.name}.jets"] == 0:
                break
            faults.append(_faults(reader, values, counts))
            if faults[-1] == 0:
                break
        if faults:
            return faults.index(min(faults))
    return None
