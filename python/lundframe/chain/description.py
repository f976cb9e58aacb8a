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
    #: This is 0 unless the output is a matrix.
    row_size: int


@dataclass(frozen=True)
class Description:
    """include/lundframe/framework/describe/Description.h explains the fields. An expression has an empty one."""

    inputs: Sequence[Input] = ()
    properties: Mapping[str, Property] = field(default_factory=dict)
    outputs: Sequence[Output] = ()
    #: For each counter, the plural noun that follows its number in a summary.
    counters: Mapping[str, str] = field(default_factory=dict)
    #: These are the counters of the jets that a wrong reading would give.
    faults: Sequence[str] = ()
    #: These are the counters that a summary leaves out.
    only_for_checks: Sequence[str] = ()
    records: Sequence[str] = ()
    is_filter: bool = False
    is_variation: bool = False
    is_reader: bool = False
    fills_sums: bool = False
    draws_random_numbers: bool = False
    treats_jets_alone: bool = False
    renumbers_jets: bool = False
    finds_jets: bool = False
    jets_input: int = 0

    @classmethod
    def of(cls, cpp_description: Any) -> Description:
        """Takes a lundframe::Description from ROOT's interpreter."""
        return cls.from_json(str(interpreter.cpp().toJson(cpp_description)))

    @classmethod
    def from_json(cls, text: str) -> Description:
        values = json.loads(text)
        values["inputs"] = [Input(**each) for each in values["inputs"]]
        values["properties"] = {each["name"]: Property(**each) for each in values["properties"]}
        values["outputs"] = [Output(**each) for each in values["outputs"]]
        values["faults"] = [each["name"] for each in values["counters"] if each["counts_faults"]]
        values["only_for_checks"] = [each["name"] for each in values["counters"] if each["only_for_checks"]]
        values["counters"] = {each["name"]: each["doc"] for each in values["counters"]}
        return cls(**values)

    def branches(self, step: str) -> dict[str, Output]:
        return {f"{step}_{output.name}": output for output in self.outputs if output.enabled}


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
        return self.description.branches(self.name)
