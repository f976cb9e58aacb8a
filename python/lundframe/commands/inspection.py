"""`lundframe inspect`: what a file holds, and what can be run on it."""

from __future__ import annotations

import statistics
from dataclasses import dataclass

from lundframe.backend import interpreter
from lundframe.chain.properties import as_keywords
from lundframe.chain.readers import SILENT_PROPERTIES, Jets
from lundframe.errors import ConfigurationError, blamed_on
from lundframe.files import inputs, layouts
from lundframe.files.opening import InputFile, open_inputs
from lundframe.job import Job
from lundframe.run import layout_detection, review, summary
from lundframe.run.plan import Plan, Reference

_UNSHOWN = ("closure_tolerance", "closure_range", "axis_tolerance", "width_limit", "needs_photons", "photon_ids")
# By the value of C++'s Identification.
_CAN_RUN = (
    "declustering only: with no charges or kinds, there is no rescaling, and so no shipped tagger",
    "declustering and charged rescaling; SPRA1, SPRA2 and the shipped tagger need kinds",
    "declustering, SPRA1, SPRA2, charged rescaling and the shipped tagger",
)


@dataclass(frozen=True)
class _Finding:
    collection: layouts.Collection
    lines: list[str]
    usable: bool
    has_kinds: bool
    #: The properties that only the entries could settle.
    settled: layouts.Reading


def inspect(name: str, tree: str = "") -> str:
    paths = inputs.resolve([name])
    [file] = open_inputs(paths[:1], tree)
    with blamed_on(file.path):
        layout = layouts.recognize(file.columns)
    findings = [_try(collection, file) for collection in layout.collections if not collection.whole_event]

    lines = [
        f"File     {file.path}" + (f" (the first of {len(paths)})" if len(paths) > 1 else ""),
        f"Tree     {file.tree}, {file.entries:,} entries"
        + (
            f"; the figures are of the first {layout_detection.ENTRIES:,}"
            if file.entries > layout_detection.ENTRIES
            else ""
        ),
        f"Layout   {layout.name}",
        f"Event    numbered by {', '.join(layout.identifiers) or 'nothing'};"
        f" weighted by {', '.join(layout.weights) or 'nothing'}",
    ]
    for finding in findings:
        collection = finding.collection
        tags = (
            ["truth"] * collection.truth
            + ["large radius"] * collection.large_radius
            + ["default"] * (layout.defaults() == [collection])
        )
        lines += [
            "",
            f"Collection {collection.name}" + (f" ({', '.join(tags)})" if tags else ""),
            *(f"  {line}" for line in finding.lines),
        ]
    if whole := [collection.name for collection in layout.collections if collection.whole_event]:
        lines += ["", f"All particles of an entry, for JetFinder: collection {', '.join(whole)}"]

    usable = sorted((f for f in findings if f.usable), key=lambda finding: finding.collection not in layout.defaults())
    if not usable:
        raise ConfigurationError("\n".join([f"{file.path} has no jets whose constituents can be read", "", *lines]))
    return "\n".join([*lines, "", "# A starting option file", _option_file(file, usable[0])])


def _try(collection: layouts.Collection, file: InputFile) -> _Finding:
    reader = Jets("LundJet", collection=collection.name, write_closure=True)
    job = Job(chain=[reader], weight=[])
    chosen = layout_detection.detect_reading(job, reader, [file]) or 0
    plan = Plan(job, Reference(file, {reader.name: chosen}))
    with layout_detection.trial(plan, file) as (outcome, written):
        counts, closures = outcome.counts, []
        if "LundJet_closure" in plan.steps[-1].branches:
            closures = [c for c in interpreter.cpp().readBranch(written, "LundJet_closure") if c > 0]

    reading = collection.readings[chosen]
    columns = {key: value for key, value in reading.items() if value and key not in _UNSHOWN}
    lines = [f"read with {as_keywords(columns)}"]
    if collection.finder:
        lines.append(f"it has no links to jets, so they are found with {as_keywords(collection.finder)}")
    lines += [
        f"{counts[name]:,.0f} {doc}"
        for name, doc in summary.meanings(plan).items()
        if counts[name] or name.endswith(".jets")
    ]
    if closures:
        lines.append(
            f"closure (summed over stored raw pt): median {statistics.median(closures):.3f},"
            f" from {min(closures):.3f} to {max(closures):.3f}"
        )
    identification = int(plan.steps[-1].cpp.lineage.identification)
    try:
        review.review_file(plan, counts)
        usable = True
        lines.append(f"can run: {_CAN_RUN[identification]}")
    except ConfigurationError as error:
        usable = False
        lines.append(f"cannot be used: {str(error).partition(': ')[2]}")
    settled = {
        key: reading.get(key, "")
        for key in SILENT_PROPERTIES
        if any(other.get(key) != reading.get(key) for other in collection.rivals(reading))
    }
    return _Finding(collection, lines, usable, identification == len(_CAN_RUN) - 1, settled)


def _option_file(file: InputFile, finding: _Finding) -> str:
    values = as_keywords({"collection": finding.collection.name, **finding.settled})
    rescaling = ['rescaled = Spra("Spra", jets)'] if finding.has_kinds else []
    return "\n".join(
        [
            f"from lundframe import Jets, Job, LundDeclusterer{', Spra' if rescaling else ''}",
            "",
            f'jets = Jets("LundJet", {values})',
            *rescaling,
            f'lund = LundDeclusterer("Lund", {"rescaled" if rescaling else "jets"})',
            f'job = Job(inputs=[{file.path!r}], tree={file.tree!r}, chain=[lund], output="lund.root")',
        ]
    )
