"""What an output records of the job that wrote it."""

from __future__ import annotations

import platform

from lundframe import __version__
from lundframe.backend import interpreter
from lundframe.files import formats
from lundframe.files.opening import Input
from lundframe.run.preparation import Prepared


def record(job: Prepared) -> str:
    plan = job.plan
    versions = {
        "lundframe": __version__,
        "root": str(interpreter.root().gROOT.GetVersion()),
        "python": platform.python_version(),
    }
    versions |= {part: "library" if path else "interpreter" for part, path in interpreter.libraries().items()}
    chain = [
        component.configuration(plan.context)
        | {"branches": [b for b in interpreter.texts(steps[-1].branches) if b in job.branches]}
        for component, steps in plan.built
    ]
    values = {
        "format_version": formats.FORMAT_VERSION,
        "versions": versions | interpreter.loaded_versions(),
        "inputs": [_input(file, job.entries_of(file)) for file in job.files],
        "weight": list(plan.content.weights),
        "event_id": list(plan.content.identity),
        "copy": list(plan.copied.values()),
        "drop": list(plan.content.drop),
        "format": "rntuple" if plan.content.rntuple else "ttree",
        "chain": chain,
        "files": {name: digest for component, _ in plan.built for name, digest in component.digests().items()},
    }
    if part := job.part:
        values["part"] = {"submission": part.submission, "number": part.number, "count": part.count}
    return formats.to_json(values)


def _input(file: Input, read: range) -> dict[str, object]:
    whole = {"path": file.path, "tree": file.tree, "entries": file.entries, "id": file.id}
    return whole if len(read) == file.entries else whole | {"begin": read.start, "end": read.stop}
