"""The names and the version of what an output file holds."""

import json

FORMAT_VERSION = 1

TREE = "lund"
#: A tree with one JSON text for each job that went into the file.
JOB_RECORD = "lundframe_jobs"
#: A histogram whose bins are labelled "Step.counter".
COUNTS = "lundframe_counts"


def to_json(values: object) -> str:
    """JSON has no infinity, so that is written as text."""
    return json.dumps(json.loads(json.dumps(values), parse_constant=lambda word: str(float(word))))
