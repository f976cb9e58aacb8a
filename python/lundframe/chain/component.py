"""What a chain is made of: named objects with properties, which turn into C++ steps."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from lundframe import installation
from lundframe.backend import interpreter
from lundframe.chain import distributed_frame, order, user_files
from lundframe.chain.description import Description, Step
from lundframe.chain.properties import Property
from lundframe.errors import ConfigurationError, blamed_on, suggestion


@dataclass
class Context:
    """What a component may consult while it builds its steps."""

    columns: frozenset[str]
    #: This has the last step of each earlier component, by its name.
    steps: dict[str, Step] = field(default_factory=dict)
    #: For each reader whose branches allow several readings, this has the position of the one that fits the events.
    readings: Mapping[str, int] = field(default_factory=dict)
    #: These components were left out, since the input has no truth level.
    skipped: list[str] = field(default_factory=list)
    #: This is the whole chain that is being built.
    chain: list[Component] = field(default_factory=list)


class Component:
    """A member of a chain. Its properties are attributes, and a misspelt or wrong one is an error at once."""

    properties: ClassVar[dict[str, Property]] = {}
    #: This is what `describe` says with the default values of the properties.
    description: ClassVar[Description] = Description()
    name: str
    inputs: tuple[Component | str, ...]
    #: This names the component whose properties it shares, as a shifted scale factor shares those of the nominal one.
    shares_properties_of: str = ""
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

    if not TYPE_CHECKING:  # so that a type checker finds a misspelt property, from the stubs

        def __getattr__(self, key):
            if key not in self.properties:
                raise AttributeError(f"{type(self).__name__} has no property {key!r}")
            return self.property_value(key)

        def __setattr__(self, key, value):
            self._assign(key, value, typed=False)

    def property_value(self, key: str) -> Any:
        return self._values.get(key, self.properties[key].default)

    @property
    def input_names(self) -> list[str]:
        return [given if isinstance(given, str) else given.name for given in self.inputs]

    @property
    def meant_for(self) -> str:
        """The kind of sample that runs it, "data" or "simulation". It is empty if both do."""
        return str(self.property_value("only")) if "only" in self.properties else ""

    def columns_read(self) -> list[str]:
        """The columns that it reads, as inputs or by naming them in its properties."""
        return self.input_names

    def set_from_text(self, key: str, text: str) -> None:
        self._assign(key, text, typed=True)

    def _assign(self, key: str, value: Any, *, typed: bool) -> None:
        with blamed_on(self):
            if key not in self.properties:
                raise ConfigurationError(f'it has no property "{key}"{suggestion(key, self.properties)}')
            declared = self.properties[key]
            value = declared.parse(value) if typed else declared.checked(value)
            declared.require_allowed(value)
        self._values[key] = value

    def settings(self, context: Context) -> dict[str, Any]:
        """The value that every property has on this input."""
        return {key: self.property_value(key) for key in self.properties}

    def configuration(self, context: Context) -> dict[str, Any]:
        return {
            "name": self.name,
            "type": type(self).__name__,
            "inputs": self.input_names,
            "properties": self.settings(context),
        }

    def files(self) -> dict[str, dict[str, Path]]:
        """For each property that names files, their paths by the values that name them."""
        return {}

    def own_files(self) -> dict[str, Path]:
        """The user's own files, without the shipped ones, by the values that name them."""
        paths = {value: path for named in self.files().values() for value, path in named.items()}
        return {value: path for value, path in paths.items() if not installation.is_shipped(path)}

    def user_code(self) -> user_files.Code | None:
        """The user's header that defines the algorithm. A built-in one has none."""
        return None

    def build(self, context: Context) -> list[Step]:
        """Makes the steps, of which the last has this component's name. There are none if it has nothing to read."""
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
        built = build_steps(order.with_inputs([self]), context)
        if context.skipped:
            raise ConfigurationError(f'{self}: the data frame has no truth level for "{context.skipped[0]}" to read')
        for component, steps in built:
            # An alias marks what is booked, so that another algorithm of the same name is not taken for it.
            upstream = [marks[given.name] for given in component.inputs if isinstance(given, Component)]
            code = component.user_code()
            identity = json.dumps([component.configuration(context), upstream, code and code.digest])
            mark = marks[component.name] = f"{component.name}__{user_files.digest(identity.encode())}"
            if mark not in context.columns:
                with interpreter.translated_errors(str(component)):
                    node = component._booked(node, steps, mark)
        return node

    def _booked(self, node: Any, steps: list[Step], mark: str) -> Any:
        """Books the steps, and marks the columns that they read with aliases.

        RDataFrame varies only what is booked after a variation, so a variation of a marked column is refused.
        """
        marks = {f"{column}__read": column for column in self.columns_read() if node.HasColumn(column)}
        if self.description.is_variation and node.HasColumn(f"{self.input_names[0]}__read"):
            raise ConfigurationError(f'{self}: apply it before the algorithms that read "{self.input_names[0]}"')
        for step in steps:
            node = step.cpp.book(node)
        if self.description.is_variation:
            return node
        for alias, column in (marks | ({} if self.description.is_filter else {mark: self.name})).items():
            if alias.isidentifier() and not node.HasColumn(alias):
                node = interpreter.root().RDF.AsRNode(node.Alias(alias, column))
        return node


def build_steps(chain: Iterable[Component], context: Context) -> list[tuple[Component, list[Step]]]:
    """Builds each component's steps. One that has nothing to read is left out, with all that depend on it."""
    built: list[tuple[Component, list[Step]]] = []
    context.chain = list(chain)
    for component in context.chain:
        with interpreter.translated_errors(str(component)):
            missing = any(
                isinstance(given, Component) and given.name not in context.steps for given in component.inputs
            )
            if missing or not (steps := component.build(context)):
                context.skipped.append(component.name)
                continue
        context.steps[component.name] = steps[-1]
        built.append((component, steps))
    return built
