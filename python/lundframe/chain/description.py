"""What a C++ algorithm's `describe` says, as plain Python values."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from lundframe.backend import interpreter
from lundframe.chain.properties import Property


@dataclass(frozen=True)
class Input:
    name: str
    type: str
    doc: str


@dataclass(frozen=True)
class Output:
    name: str
    type: str
    doc: str
    enabled: bool
    #: This says in words what enables the output. It is empty if the output is always there.
    condition: str
    per_jet: bool


@dataclass(frozen=True)
class Description:
    """include/lundframe/framework/describe/Description.h explains the fields. An expression has an empty one."""

    inputs: Sequence[Input] = ()
    properties: Mapping[str, Property] = field(default_factory=dict)
    outputs: Sequence[Output] = ()
    #: For each counter, the plural noun that follows its number in a summary.
    counters: Mapping[str, str] = field(default_factory=dict)
    records: Sequence[str] = ()
    is_filter: bool = False
    is_variation: bool = False
    is_reader: bool = False
    draws_random_numbers: bool = False
    renumbers_jets: bool = False
    finds_jets: bool = False
    jets_input: int = 0

    @classmethod
    def of(cls, cpp_description: Any) -> Description:
        values = json.loads(str(interpreter.cpp().toJson(cpp_description)))
        values["inputs"] = [Input(**each) for each in values["inputs"]]
        values["properties"] = {each["name"]: Property(**each) for each in values["properties"]}
        values["outputs"] = [Output(**each) for each in values["outputs"]]
        values["counters"] = {each["name"]: each["doc"] for each in values["counters"]}
        return cls(**values)


@dataclass(frozen=True)
class Step:
    """A configured algorithm or expression that is ready to be booked."""

    name: str
    #: This is the lundframe::Step.
    cpp: Any
    #: This is the description for the step's own values of the properties.
    description: Description

    @property
    def branches(self) -> dict[str, Output]:
        return {f"{self.name}_{output.name}": output for output in self.description.outputs if output.enabled}
