"""Writes the package's type stubs from the algorithms' descriptions, so that editors and mypy know every property."""

from __future__ import annotations

import inspect
import keyword
import math
import textwrap
from collections.abc import Iterable

import lundframe
from lundframe.chain import reference
from lundframe.chain.component import Component
from lundframe.chain.properties import Property

#: These take other arguments than their description has inputs, so the stubs import them with their own signatures.
_TYPED_IN_SOURCE = ("Histograms", "Responses")

_HEAD = '''\
# scripts/regenerate writes this file from the algorithms' `describe`. Do not edit it.
# fmt: off
# ruff: noqa
"""{doc}"""

from collections.abc import Sequence
from os import PathLike
from typing import Literal

from lundframe.chain.algorithm import Algorithm as _Algorithm
from lundframe.chain.component import Component as _Component
{imports}

__version__: str'''


def text() -> str:
    """The content of __init__.pyi."""
    classes = {name: getattr(lundframe, name) for name in reference.summaries() if name not in _TYPED_IN_SOURCE}
    others = {name: module for name, module in sorted(vars(lundframe)["_MODULES"].items()) if name not in classes}
    imports = "\n".join(f"from lundframe.{module} import {name} as {name}" for name, module in others.items())
    head = _HEAD.format(doc=(lundframe.__doc__ or "").partition("\n")[0], imports=imports)
    return "\n\n".join([head, *map(_of_class, classes.values())]) + "\n"


def _of_class(component: type[Component]) -> str:
    name, properties = component.__name__, [p for p in component.properties.values() if not keyword.iskeyword(p.name)]
    inputs = {each.name: each.doc for each in component.description.inputs}
    # A class that is written in Python says itself what comes before the properties.
    signature = inspect.signature(component.__init__).parameters.values()
    own = [each for each in signature if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD)][1:]
    positional = [f"{each.name}: {each.annotation}" for each in own] + [f"{key}: _Component | str" for key in inputs]
    ending = "" if own[-1].kind == own[-1].POSITIONAL_OR_KEYWORD else ", /"
    keywords = [each for each in properties if each.name not in {parameter.name for parameter in own}]

    meanings = inputs | {each.name: _meaning(each) for each in properties}
    arguments = ["Args:", *(f"    {key}: {doc}" for key, doc in meanings.items())]
    base = "Jets" if name == "TruthJets" else "_Algorithm" if hasattr(component, "step") else "_Component"
    lines = [_docstring([reference.introduction(component), "", *arguments]), ""]
    for each in properties if base != "Jets" else ():
        lines += [f"{each.name}: {_type(each)}", _docstring([_meaning(each)])]
    lines += ["", f"def __init__(self, {', '.join(positional)}{ending}{', *,' if keywords else ''}"]
    lines += [f"    {each.name}: {_type(each)} = {_default(each)}," for each in keywords]
    return f"class {name}({base}):\n" + textwrap.indent("\n".join([*lines, ") -> None: ..."]), "    ")


def _meaning(declared: Property) -> str:
    return declared.doc + (f" It must be {declared.allowed}." if declared.allowed and not declared.choices else "")


def _docstring(lines: Iterable[str]) -> str:
    content = "\n".join(lines).replace("\\", "\\\\")
    return f'"""{content}\n"""' if "\n" in content or content.endswith('"') else f'"""{content}"""'


def _type(declared: Property) -> str:
    element = f"Literal[{', '.join(map(repr, declared.choices))}]" if declared.choices else declared.type
    element += " | PathLike[str]" if declared.names_file else ""
    return f"Sequence[{element}] | {element}" if declared.is_list else element


def _default(declared: Property) -> str:
    """A stub can show only short, finite defaults."""
    values = declared.default if declared.is_list else [declared.default]
    is_plain = len(values) <= 5 and not any(isinstance(value, float) and math.isinf(value) for value in values)
    return repr(declared.default) if is_plain else "..."
