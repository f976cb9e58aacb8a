"""Help on algorithms, from their own descriptions. It is Markdown, and docs/algorithms.md is made of it."""

from __future__ import annotations

import inspect
import re
from collections.abc import Sequence
from pathlib import Path

import lundframe
from lundframe.chain import headers
from lundframe.chain.properties import Property
from lundframe.errors import ConfigurationError, suggestion
from lundframe.tables import markdown_table

#: These components are written in Python, and so have no header.
_PYTHON_COMPONENTS = ("Jets", "TruthJets", "Define", "Filter", "LuminosityMask", "Histograms", "Responses")


def summaries() -> dict[str, str]:
    """One line on each algorithm, by its name."""
    built_in = {
        name: headers.summary(name, headers.source(header)) for name, header in headers.builtin_headers().items()
    }
    in_python = {name: getattr(lundframe, name).__doc__.partition("\n")[0] for name in _PYTHON_COMPONENTS}
    return dict(sorted((built_in | in_python).items()))


def listing() -> str:
    lines = summaries()
    width = max(map(len, lines))
    return "\n".join(f"{name:{width}} {summary}" for name, summary in lines.items())


def page() -> str:
    """The text of docs/algorithms.md."""
    head = (
        "# Algorithms\n\n"
        "Each section is what `lundframe describe NAME` prints. `JetReader` is `Jets` without the\n"
        "recognition of layouts, and has the same properties but for `collection` and `whole_event`."
    )
    names = dict.fromkeys([*_PYTHON_COMPONENTS, *summaries()])
    return "\n\n".join([head, *(describe(name) for name in names if name != "JetReader")]) + "\n"


def describe(name: str) -> str:
    """The help on an algorithm, which is given by its name or by the path of its header."""
    if name in summaries():
        component = getattr(lundframe, name)
    elif Path(name).suffix:
        component = lundframe.load_algorithm(name)
    else:
        raise ConfigurationError(f'there is no algorithm "{name}"{suggestion(name, summaries())}')

    parts = [f"## {component.__name__}", introduction(component)]
    rows = [
        (p.name, _type(p), repr(p.default), p.doc + (p.allowed and f" Must be {p.allowed}."))
        for p in component.properties.values()
    ]
    properties = _table(("Property", "Type", "Default", "Meaning"), rows)
    if name == "TruthJets":
        return "\n\n".join(parts)
    description = component.description
    inputs = [(i.name, _plain(i.type), i.doc) for i in description.inputs if name not in _PYTHON_COMPONENTS]
    outputs = [
        (o.name, _plain(o.type), o.doc + (o.condition and f" Only with {o.condition}.")) for o in description.outputs
    ]
    parts += [
        _table(("Input", "Type", "Meaning"), inputs),
        properties,
        _table(("Branch", "Type", "Meaning"), outputs),
        _table(("Count", "Of"), list(description.counters.items())),
    ]
    return "\n\n".join(part for part in parts if part)


def introduction(component: type) -> str:
    """A class's docstring, without its list of properties or arguments."""
    return re.split(r"\n\n(?:Properties|Args):", inspect.getdoc(component) or "")[0]


def _type(declared: Property) -> str:
    return f"list of {declared.type}" if declared.is_list else declared.type


def _plain(cpp_type: str) -> str:
    return re.sub(r"(?:ROOT::VecOps::RVec|std::vector)<([^,]*).*>", r"\1[]", cpp_type).removeprefix("lundframe::")


def _table(heads: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return markdown_table(heads, rows) if rows else ""
