"""What a chain is made of: named objects with properties, which turn into C++ steps."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

from lundframe.backend import interpreter
from lundframe.chain import distributed_frame
from lundframe.chain.properties import Property
from lundframe.errors import ConfigurationError, blamed_on, suggestion


@dataclass
class Context:
    """What a component may consult while it builds its steps."""

    columns: frozenset[str]
    #: The last step of each earlier component, by its name.
    steps: dict[str, Any] = field(default_factory=dict)
    #: For readers whose branches allow several readings: the one that the entries bore out.
    readings: Mapping[str, int] = field(default_factory=dict)
    #: The components that were left out, since the input has no truth level.
    skipped: list[str] = field(default_factory=list)


class Component:
    """A member of a chain. Its properties are attributes, and a misspelt or wrong one is an error at once."""

    properties: ClassVar[dict[str, Property]] = {}
    name: str
    inputs: tuple[Component | str, ...]
    _values: dict[str, Any]

    def __init__(self, name: str, /, *inputs: Component | str, **values: Any) -> None:
        if not isinstance(name, str) or not re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII):
            raise ConfigurationError(
                f"{type(self).__name__}: its name is {name!r}, but must be a letter followed by letters, digits or _"
            )
        vars(self).update(name=name, inputs=inputs, _values={})
        for given in inputs:
            if not isinstance(given, Component | str):
                raise ConfigurationError(f"{self}: the input {given!r} is neither an algorithm nor a column's name")
        for key, value in values.items():
            setattr(self, key, value)

    def __str__(self) -> str:
        return f'{type(self).__name__} "{self.name}"'

    def __repr__(self) -> str:
        inputs = [repr(given) if isinstance(given, str) else given.name for given in self.inputs]
        values = [f"{key}={value!r}" for key, value in self._values.items()]
        return f"{type(self).__name__}({', '.join([repr(self.name), *inputs, *values])})"

    def __getattr__(self, key: str) -> Any:
        if key not in self.properties:
            raise AttributeError(f"{type(self).__name__} has no property {key!r}")
        return self._values.get(key, self.properties[key].default)

    def __setattr__(self, key: str, value: Any) -> None:
        self._assign(key, value, typed=False)

    @property
    def input_names(self) -> list[str]:
        return [given if isinstance(given, str) else given.name for given in self.inputs]

    def set_from_text(self, key: str, text: str) -> None:
        self._assign(key, text, typed=True)

    def _assign(self, key: str, value: Any, *, typed: bool) -> None:
        with blamed_on(self):
            if key not in self.properties:
                raise ConfigurationError(f'it has no property "{key}"{suggestion(key, self.properties)}')
            declared = self.properties[key]
            value = declared.parse(value) if typed else declared.checked(value)
            self._validate(key, value)
        self._values[key] = value

    def _validate(self, key: str, value: Any) -> None:
        """Raises a ConfigurationError for a value of the right type that is not allowed."""

    def settings(self, context: Context) -> dict[str, Any]:
        """The value that every property has on this input."""
        return {key: getattr(self, key) for key in self.properties}

    def configuration(self, context: Context) -> dict[str, Any]:
        return {
            "name": self.name,
            "type": type(self).__name__,
            "inputs": self.input_names,
            "properties": self.settings(context),
        }

    def files(self) -> dict[str, Path]:
        """The files that it reads, by the values that name them."""
        return {}

    def digests(self) -> dict[str, str]:
        """Those of the user's files that its results depend on, by name."""
        return {}

    def build(self, context: Context) -> list[Any]:
        """The C++ steps, of which the last has this component's name; none if it has nothing to read."""
        raise NotImplementedError

    def apply(self, frame: Any) -> Any:
        """Books this on an RDataFrame node, after any of its inputs that are not on it yet. Returns the new node."""
        if distributed_frame.is_distributed(frame):
            return distributed_frame.transformed(frame, self.apply)
        if not hasattr(frame, "GetColumnNames"):
            raise ConfigurationError(f"{self}: apply was given {frame!r}, but takes a node of an RDataFrame")
        node = interpreter.root().RDF.AsRNode(frame)
        context = Context(frozenset(interpreter.texts(node.GetColumnNames())))
        marks: dict[str, str] = {}
        built = build_steps(with_inputs([self]), context)
        if context.skipped:
            raise ConfigurationError(f'{self}: the data frame has no truth level for "{context.skipped[0]}" to read')
        for component, steps in built:
            # An alias marks what is booked, so that another algorithm of the same name is not taken for it.
            upstream = [marks[given.name] for given in component.inputs if isinstance(given, Component)]
            digest = hashlib.sha256(json.dumps([component.configuration(context), upstream]).encode())
            mark = marks[component.name] = f"{component.name}__{digest.hexdigest()[:12]}"
            if mark in context.columns:
                continue
            with interpreter.translated_errors(str(component)):
                for step in steps:
                    node = step.book(node)
                if not (steps[-1].is_filter or steps[-1].is_variation):
                    node = interpreter.root().RDF.AsRNode(node.Alias(mark, component.name))
        return node


def with_inputs(components: Iterable[Component]) -> list[Component]:
    """The components in order, each preceded by any of its inputs that has not come yet."""
    ordered: dict[str, Component] = {}

    def add(component: Component) -> None:
        if not isinstance(component, Component):
            raise ConfigurationError(f"the chain holds {component!r}, which is not an instance of an algorithm")
        if ordered.get(component.name) is component:
            return
        for given in component.inputs:
            if isinstance(given, Component):
                add(given)
        if component.name in ordered:
            raise ConfigurationError(f"{component} has the same name as {ordered[component.name]}")
        ordered[component.name] = component

    for component in components:
        add(component)
    return list(ordered.values())


def build_steps(chain: Iterable[Component], context: Context) -> list[tuple[Component, list[Any]]]:
    """Leaves out a component that has nothing to read on this input, and all that depend on it."""
    built: list[tuple[Component, list[Any]]] = []
    for component in chain:
        with interpreter.translated_errors(str(component)):
            missing = any(
                isinstance(given, Component) and given.name not in context.steps for given in component.inputs
            )
            if missing or not (steps := component.build(context)):
                context.skipped.append(component.name)
                continue
        if steps[-1].is_variation:
            _require_unread(component, built)
        context.steps[component.name] = steps[-1]
        built.append((component, steps))
    return built


def _require_unread(variation: Component, earlier: list[tuple[Component, list[Any]]]) -> None:
    """RDataFrame varies a column only for what is booked afterwards."""
    column = variation.input_names[0]
    for component, steps in earlier:
        if column in component.input_names and not steps[-1].is_variation:
            raise ConfigurationError(f'{variation} must come before {component} in the chain, which reads "{column}"')
