"""The text that `lundframe inspect` prints: the layout, each collection of jets, and an option file."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace

from lundframe.backend import interpreter
from lundframe.chain.readers import Jets, layout_read_by
from lundframe.errors import ConfigurationError, LundframeError, blamed_on
from lundframe.files import inputs, layouts, trees
from lundframe.inspection import beams, option_file
from lundframe.inspection.findings import Finding, examine
from lundframe.inspection.preview import Preview
from lundframe.inspection.search import Attempt, search
from lundframe.run import layout_detection

_WITHOUT_IDS = "Links    no table of collection ids could be read, so jets made of several collections are not found"
_MOST_TREES, _MOST_FAILURES = 30, 4
_MOMENTUM = re.compile("pt|px|phi", re.IGNORECASE)


def inspect(name: str, tree: str = "", friends: Sequence[str] = ()) -> str:
    try:
        interpreter.root()
    except LundframeError:
        from lundframe.inspection.without_root import ArrayPreview

        return report(ArrayPreview, name, tree, friends) + "\n# A job needs ROOT, which this Python cannot import."
    from lundframe.inspection.with_root import RootPreview

    return report(RootPreview, name, tree, friends)


def report(kind: type[Preview], name: str, tree: str = "", friends: Sequence[str] = ()) -> str:
    paths = inputs.resolve([name])
    located = [trees.with_full_path(friend) for friend in friends]
    trees.files_of_friends(paths[:1], located)
    with ExitStack() as stack:
        try:
            preview = stack.enter_context(kind.of(paths[0], tree, located))
        except trees.SeveralTreesError:
            if tree or friends or not (group := _trees_with_jets(kind, paths[0])):
                raise
            preview = stack.enter_context(kind.of(paths[0], group[0], friends := group[1:]))
        file, is_ee = preview.file, beams.are_leptons(preview)
        try:
            with blamed_on(file.path):
                layout = layouts.recognize(file.columns)
            lines, usable = _of_known_layout(layout, preview, is_ee)
        except layouts.UnknownLayoutError:
            lines, usable = _of_unknown_layout(preview)

    layout, sampled = layout_read_by([], file), layout_detection.ENTRIES
    read = {name for part in file.parts if part.path == file.path for name in part.names}
    others = trees.labels([each for each in kind.trees_in(file.path) if each not in read]) if read else []
    lines = [
        f"File     {file.path}" + (f" (the first of {len(paths)})" if len(paths) > 1 else ""),
        f"Tree     {file.tree}, {file.entries:,} entries"
        + (f"; the figures are of the first {sampled:,}" if file.entries > sampled else ""),
        *([f"Friends  {', '.join(friends)}"] if friends else []),
        *([f"Not read {trees.listed(others)}"] if others else []),
        f"Layout   {layout.name}",
        f"Event    numbered by {', '.join(layout.identifiers) or 'nothing'};"
        f" weighted by {', '.join(layout.weights) or 'nothing'}",
        *([_WITHOUT_IDS] if layouts.lacks_ids(file.columns) else []),
        *(["Beams    leptons, so the option file has e+e- variables"] if is_ee else []),
        *lines,
    ]
    if not usable:
        raise ConfigurationError("\n".join([f"{file.path} has no jets whose constituents can be read", "", *lines]))
    return "\n".join([*lines, "", "# A starting option file", option_file.text(file, friends, usable, is_ee)])


def _trees_with_jets(kind: type[Preview], path: str) -> list[str]:
    """The tree to read among several, and then its friends. There are none if only the user can choose.

    Trees with equally many entries and other columns are probably friends, as those of jets and of particles are.
    """
    files = []
    for tree in trees.labels(kind.trees_in(path))[:_MOST_TREES]:
        with kind.of(path, tree, ()) as preview:
            files.append(preview.file)
    known = [file for file in files if layouts.of_any_file(file.columns).collections]
    likely = known or [file for file in files if any(map(_MOMENTUM.search, file.columns))]
    if known or len(likely) == 1:
        return [likely[0].tree] if len(likely) == 1 else []
    groups: dict[int, dict[frozenset[str], str]] = {}
    for file in likely:
        groups.setdefault(file.entries, {}).setdefault(file.columns, file.tree)
    group = list(max(groups.values(), key=len, default={}).values())
    return group if len(group) > 1 else []


def _of_known_layout(layout: layouts.Layout, preview: Preview, is_ee: bool) -> tuple[list[str], Finding | None]:
    jets = [collection for collection in layout.collections if not collection.whole_event]
    tried = [collection for collection in jets if not collection.on_request] or jets
    findings = [examine(Jets("LundJet", collection=each.name, write_closure=True), each, preview) for each in tried]
    lines = []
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
    if others := [collection.name for collection in jets if collection not in tried]:
        lines += ["", f"Other collections that may be jets: {', '.join(others)}"]
    if whole := [collection.name for collection in layout.collections if collection.whole_event]:
        lines += ["", f"All particles of an entry, for JetFinder: collection {', '.join(whole)}"]

    # A collection that has to be found is one for proton collisions, with a cut in pt that soft events do not pass.
    usable = [f for f in findings if f.usable and not (f.collection.finder and (is_ee or not f.has_jets))]
    usable.sort(key=lambda finding: (not finding.has_jets, finding.collection not in layout.defaults()))
    if not usable and (events := layout.defaults(whole_event=True)):
        event = examine(Jets("LundJet", collection=events[0].name, whole_event=True), events[0], preview)
        usable = [replace(event, values={**event.values, "whole_event": True})] * event.usable
    return lines, usable[0] if usable else None


def _of_unknown_layout(preview: Preview) -> tuple[list[str], Finding | None]:
    found = search(preview)
    lines = []
    for kind, tables in {"particles": found.particles, "jets": found.jets}.items():
        lines += ["", f"These columns look like {kind}:" if tables else f"No columns look like {kind}."]
        shown = (table.as_stored_jets() if kind == "jets" else table.columns for table in tables)
        lines += [f"  {table.name}: {', '.join(each.values())}" for table, each in zip(tables, shown, strict=True)]
    if found.attempts:
        lines += ["", "These links were tried:", *_listed(found.attempts)]
    if not found.collection:
        arrays = sorted(name for name, kind in preview.number_types().items() if re.match(r"float\d+\[", kind))
        lines += ["", f"These columns are arrays of real numbers: {trees.listed(arrays)}"] if arrays else []
        return [*lines, "", "If there are particles, name their columns; see `lundframe describe Jets`."], None
    [reading] = found.collection.readings
    finding = examine(Jets("LundJet", **reading, write_closure=True), found.collection, preview)
    title = (
        "No link gives jets, so they are found among an entry's particles"
        if found.collection.whole_event
        else "The best reading"
    )
    lines += ["", title, *(f"  {line}" for line in finding.lines)]
    return lines, replace(finding, values=reading) if finding.usable else None


def _listed(attempts: Sequence[Attempt]) -> list[str]:
    hidden = [each for each in attempts if math.isinf(each.misfit)][_MOST_FAILURES:]
    lines = [f"  {each.subject}: {each.verdict}" for each in attempts if each not in hidden]
    return lines + ([f"  and {len(hidden)} more that give no jets"] if hidden else [])
