"""The first entries of a file, on which `inspect` tries readings. One kind reads them with ROOT, and one without."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Protocol

from lundframe.chain.readers import Jets
from lundframe.errors import ConfigurationError
from lundframe.files.opening import InputFile
from lundframe.inspection.link_columns import Profile

#: A profile covers this many entries.
PROFILED_ENTRIES = 100
#: A trial keeps these branches of its jets, where they have them.
JET_BRANCHES = ("pt", "mass", "closure")


class NeedsRootError(ConfigurationError):
    """A job can read a column that uproot cannot."""


@dataclass(frozen=True)
class Trial:
    """What a reader gave on the first entries. Its last step gives the jets, and may be a jet finder."""

    #: For each step, this has the words for each of its counters.
    counters: Mapping[str, Mapping[str, str]]
    #: This has each count, under the name "Step.counter".
    counts: Mapping[str, float]
    #: For each of JET_BRANCHES, this has the values of all jets.
    jets: Mapping[str, Sequence[float]]
    #: This is the value of C++'s Identification.
    identification: int
    #: This says why a job would refuse these entries. It is empty if it would not.
    refusal: str


class Preview(Protocol):
    @property
    def file(self) -> InputFile: ...

    @staticmethod
    def trees_in(path: str) -> list[str]: ...

    @classmethod
    def of(cls, path: str, tree: str, friends: Sequence[str]) -> AbstractContextManager[Preview]: ...

    def number_types(self) -> dict[str, str]:
        """C++'s `numberType` of each column that holds numbers."""

    def profiles(self, types: Mapping[str, str]) -> dict[str, Profile]:
        """Profiles some of the columns of `number_types`. One that cannot be read has no numbers in any entry."""

    def first_arrays(self, columns: Sequence[str]) -> list[Sequence[float]]:
        """The numbers of each column in the first entry. There may be none unless they are flat arrays."""

    def try_reading(self, reader: Jets, reading: int = 0) -> Trial:
        """Runs the reader on the first entries. `reading` is a position among the readings of its collection."""
