"""The names and the format version of what a job's output holds, and the migration of its older versions."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from typing import Any

from lundframe.errors import InputError

FORMAT_VERSION = 2

TREE = "lund"
#: This tree has one JSON text, a `Record`, for each job that went into the file.
JOB_RECORD = "lundframe_jobs"
#: This histogram has bins that are labelled "Step.counter".
COUNTS = "lundframe_counts"
#: Where events are written that pass the filters only under a variation, this branch says which pass nominally.
PASSES = "Output_passes"

#: A record has everything that a job's results depend on. docs/output.md lists the keys.
Record = dict[str, Any]


def varied_name(branch: str, variation: str) -> str:
    """The branch that holds the values of `branch` under a variation."""
    return f"{branch}__{variation}"


def sample_settings(record: Record) -> Record:
    """What a job's record says of its sample, without the list of the other samples. It is empty without a sample."""
    return {key: value for key, value in record.get("sample", {}).items() if key != "listed"}


def to_json(values: object) -> str:
    """JSON has no infinity, so that is written as text."""
    return json.dumps(json.loads(json.dumps(values), parse_constant=lambda word: str(float(word))))


def job_records(texts: Iterable[str], path: str | os.PathLike[str]) -> list[Record]:
    """Parses the texts of a file's JOB_RECORD, and gives each record the keys of the newest format."""
    records = [json.loads(text) for text in texts]
    if not records:
        raise InputError(f"{path} is not the output of a job: it has no {JOB_RECORD}")
    for record in records:
        require_readable_version(record["format_version"], path)
    records = [_migrated_from_1(record) if record["format_version"] == 1 else record for record in records]
    for step in (step for record in records for step in record["chain"] if "defaults" not in step):
        step["defaults"] = [
            key for key, value in step["properties"].items() if not value or (key, value) in _NEW_DEFAULTS
        ]
    return records


def require_readable_version(
    version: int, path: str | os.PathLike[str], *, oldest: int = 1, newest: int = FORMAT_VERSION
) -> None:
    found = f"{path} has format version {version}"
    if version > newest:
        raise InputError(f"{found}, but this lundframe reads up to {newest}: upgrade lundframe")
    if version < oldest:
        raise InputError(f"{found}, but this lundframe reads none before {oldest}: make the file again")


# Up to release 0.3, a step did not list its `defaults`. These are the defaults of the properties that had been added
# since release 0.1, except for those that are empty, 0 or False.
_NEW_DEFAULTS = (
    ("kinematics", "pp"),
    ("power", -1),
    ("polynomial_degree", 5),
    ("polynomial_beta", 0.5),
    ("identification", "kinds"),
)

# Format 1 did not store what `describe` says of each step. These tables say it for the algorithms of that time.
_READERS_IN_1 = ("Jets", "TruthJets", "JetReader")
_ROLES_IN_1 = dict.fromkeys(_READERS_IN_1, "reader") | {
    "Filter": "filter",
    "ScoreFilter": "filter",
    "JetVariation": "variation",
    "WeightVariation": "variation",
}
_RENUMBERING_IN_1 = (*_READERS_IN_1, "JetSelection", "JetFinder")
_NEUTRAL_IN_1 = (
    *("planes", "prongs", "terms", "contributions"),
    *("unit", "charge_unit", "closure_tolerance", "pt_limit", "write_closure"),
)


def _migrated_from_1(record: Record) -> Record:
    jets: dict[str, str | None] = {}
    digests = record.setdefault("files", {})
    for step in record["chain"]:
        name, kind, properties = step["name"], step["type"], step["properties"]
        count = next((b for b in (f"{name}_nConstituents", f"{name}_pt") if b in step["branches"]), None)
        count = None if f"{name}_jetIdx" in step["branches"] else count
        inputs = step["inputs"][1:] if kind == "ConeConstituents" else step["inputs"]
        if kind == "OnnxTagger":  # networks then scored jets of any pt
            properties.setdefault("extrapolate", True)
        unchecked = ["radius"] if kind in _READERS_IN_1 else []  # layouts did not yet state it
        jets[name] = name if kind in _RENUMBERING_IN_1 else jets.get(inputs[0]) if inputs else None
        step |= {
            "role": _ROLES_IN_1.get(kind, "column"),
            "jets": jets[name],
            "finds_jets": kind in (*_READERS_IN_1, "JetFinder"),
            "jet_branch": count,
            "neutral": [key for key in properties if key in _NEUTRAL_IN_1] + unchecked,
            "may_differ": False,
            "contents": {key: digests[value] for key, value in properties.items() if str(value) in digests},
            "code": None,
        }
    return record | {"varied_branches": {}, "seeds": {}}
