"""Writes down all that a job's results depend on. files/records.py compares such records."""

from __future__ import annotations

import platform
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cache
from itertools import groupby
from typing import Any

from lundframe import __version__
from lundframe.backend import interpreter
from lundframe.chain import user_files
from lundframe.chain.component import Component
from lundframe.chain.description import Step
from lundframe.chain.expressions import Expression
from lundframe.files import formats, records
from lundframe.files.opening import InputFile
from lundframe.run.plan import Branches, Outcome, Plan


@dataclass(frozen=True)
class Part:
    """The place of a batch job among those of its submission."""

    submission: str
    number: int
    count: int


def of_job(plan: Plan, branches: Branches, outcomes: Sequence[Outcome], part: Part | None) -> formats.Record:
    versions = {
        "lundframe": __version__,
        "root": str(interpreter.root().gROOT.GetVersion()),
        "python": platform.python_version(),
        **{name: "library" if path else "interpreter" for name, path in interpreter.libraries().items()},
    }
    digest = cache(lambda *paths: user_files.digest(*(path.read_bytes() for path in paths)))
    chain: dict[str, dict[str, Any]] = {}
    files: dict[str, str] = {}
    for component, steps in plan.built:
        chain[component.name] = _of_step(plan, component, steps, branches, chain)
        chain[component.name]["contents"] = {key: digest(*named.values()) for key, named in component.files().items()}
        files |= {value: digest(path) for value, path in component.own_files().items()}
        files |= {code.origins[0].name: code.digest} if (code := component.user_code()) else {}
    return {
        "format_version": formats.FORMAT_VERSION,
        "versions": versions | interpreter.loaded_versions(),
        "inputs": [_of_input(list(slices)) for _, slices in groupby(outcomes, lambda each: each.file.path)],
        "weight": [*plan.weights, *plan.scale_factors],
        "event_id": plan.event_id,
        "copy": list(plan.copied.values()),
        "drop": plan.job.listed("drop"),
        "format": plan.job.format,
        "chain": list(chain.values()),
        "files": files,
        "varied_branches": branches.varied,
        "seeds": records.merged_seeds(each.seeds for each in outcomes),
        **({"sample": plan.job.sample} if plan.job.sample else {}),
        **({"part": asdict(part)} if part else {}),
    }


def _of_step(
    plan: Plan, component: Component, steps: Sequence[Step], branches: Branches, earlier: dict[str, dict[str, Any]]
) -> dict[str, Any]:
    described = steps[-1].description
    written = {name: output for name, output in steps[-1].branches.items() if name in branches.types}
    roles = {
        "reader": steps[0].description.is_reader and steps[0].description.renumbers_jets,
        "filter": described.is_filter,
        "variation": described.is_variation,
    }
    jets = records.jets_of(component.input_names, described.jets_input, {n: s["jets"] for n, s in earlier.items()})
    if isinstance(component, Expression):
        known = plan.context.columns
        names = [name for name in component.columns_read() if name not in known and not records.owner_of(name, earlier)]
        code = plan.job.declarations.digest_for(names)
    else:
        code = header.digest if (header := component.user_code()) else ""
    settings = (setting.partition(".") for setting in (plan.job.sample or {}).get("settings", ()))
    names_set = (component.name, component.shares_properties_of)
    by_sample = [key for name, _, key in settings if name in names_set]  # so samples are meant to differ in these
    configuration = component.configuration(plan.context)
    values = configuration["properties"]
    return configuration | {
        "defaults": [key for key, declared in component.properties.items() if values.get(key) == declared.default],
        "branches": list(written),
        "role": next((role for role, holds in roles.items() if holds), "column"),
        "jets": component.name if described.renumbers_jets else jets,
        "finds_jets": described.finds_jets,
        "jet_branch": next((name for name, output in written.items() if output.per_jet), None),
        "neutral": [key for key, declared in component.properties.items() if not declared.changes_results] + by_sample,
        "may_differ": bool(component.meant_for)
        or (isinstance(component, Expression) and component.property_value("may_differ")),
        "code": code,
    }


def _of_input(slices: Sequence[Outcome]) -> dict[str, object]:
    file, begin, end = slices[0].file, slices[0].entries.start, slices[-1].entries.stop
    return of_file(file) | ({} if end - begin == file.entries else {"begin": begin, "end": end})


def of_file(file: InputFile) -> dict[str, object]:
    known = {"cross_section": file.cross_section} if file.cross_section else {}
    friends = {"friends": [f"{part.path}:{part.label}" for part in file.parts[1:]]} if file.parts[1:] else {}
    return {"path": file.path, "tree": file.tree, "entries": file.entries, "id": file.id, **known, **friends}
