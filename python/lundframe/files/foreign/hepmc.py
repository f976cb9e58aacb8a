"""The text files of event generators, HepMC3 and HepMC2, through the HepMC3 library in pyhepmc.

The library cannot count or skip events without parsing them, and takes a truncated file for a short one. So this cuts
the text where events begin, and has the library parse only the pieces that are needed.
"""

from __future__ import annotations

import io
import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, BinaryIO

import numpy as np
import pyhepmc
from numpy.typing import NDArray

from lundframe.errors import InputError
from lundframe.files import cross_sections
from lundframe.files.foreign.table import BLOCK_BYTES, Column, Table, Values

_EVENT_START = b"\nE "
_HEPMC3, _HEPMC2 = b"HepMC::Asciiv3", b"HepMC::IO_GenEvent"
_READERS = {_HEPMC3: pyhepmc.io.ReaderAscii, _HEPMC2: pyhepmc.io.ReaderAsciiHepMC2}
_START, _END = b"-START_EVENT_LISTING", b"-END_EVENT_LISTING"
# The library writes this line with \| between the names, but on reading it also splits them at their spaces.
_WEIGHT_NAMES = re.compile(rb"(START_EVENT_LISTING\r?\nW )(.*\\\|.*)")
# These lines name the weights: HepMC3 has one in each header, and HepMC2 one in each event.
_NAMES_LINES = {_HEPMC3: re.compile(rb"START_EVENT_LISTING\r?\n(W .*|)"), _HEPMC2: re.compile(rb'N \d+ ".*')}
_LARGEST_EVENT_BYTES = 1 << 28
_FINAL_STATUS = 1
# The columns of particles, and the library's names for them.
_PARTICLE_FIELDS = {"px": "px", "py": "py", "pz": "pz", "energy": "e", "pdgId": "pid", "status": "status"}
# Generators give the nominal weight one of these names. Otherwise it is the first.
_NOMINAL_NAMES = ("", "0", "default", "nominal", "weight")


@dataclass(frozen=True)
class _Event:
    """What is kept of the library's event, which takes many times the memory."""

    number: int
    weights: list[float]
    #: These go by the names in _PARTICLE_FIELDS.
    particles: dict[str, NDArray[Any]]

    @staticmethod
    def of(parsed: Any) -> _Event:
        parsed.set_units(pyhepmc.Units.GEV, parsed.length_unit)
        stored = parsed.numpy.particles
        particles = {name: getattr(stored, field) for name, field in _PARTICLE_FIELDS.items()}
        return _Event(parsed.event_number, parsed.weights or [1.0], particles)


@contextmanager
def read(content: BinaryIO, tree: str) -> Iterator[Table]:
    pyhepmc.Setup.print_errors = pyhepmc.Setup.print_warnings = False
    pyhepmc.Setup.debug_level = 0
    listing = _Listing(content)
    yield Table("events", _columns(listing), listing.count, listing.cross_section)


class _Listing:
    def __init__(self, content: BinaryIO) -> None:
        self._content = content
        _, start = next(self._pieces())
        self._header = start.partition(_EVENT_START)[0]
        versions = [version for version in _READERS if version + _START in self._header]
        if not versions:
            raise InputError("its header announces neither HepMC3's Asciiv3 nor HepMC2's IO_GenEvent, which are read")
        self._version = versions[0]
        first = next(
            (event for entries, text in self._pieces() for event in self._parsed(text, entries, entries[:1])), None
        )
        self.weight_names: list[str] = list(first.run_info.weight_names) if first else []
        usual = (i for i, name in enumerate(self.weight_names) if name.lower() in _NOMINAL_NAMES)
        self.nominal = next(usual, 0)

    def count(self) -> int:
        return sum(events for events, _ in self._runs)

    def cross_section(self) -> float | None:
        return cross_sections.of_parts(self._runs)

    @cached_property
    def _runs(self) -> list[tuple[int, float]]:
        """The number of events and the cross section of each generator run. `cat` may have joined several."""
        runs, weight_names, counted = [], set[bytes](), 0
        for entries, text in self._pieces():
            weight_names.update(line.strip() for line in _NAMES_LINES[self._version].findall(text))
            if len(weight_names) > 1:
                raise InputError("it joins runs whose weights have different names; keep those in separate files")
            for end in re.finditer(b"END_EVENT_LISTING", text):
                if (stop := entries.start + text.count(_EVENT_START, 0, end.start())) > counted:
                    [last] = self._parsed(text, entries, range(stop - 1, stop))
                    runs.append((stop - counted, self._cross_section_after(last)))
                    counted = stop
        return runs

    def _cross_section_after(self, event: Any) -> float:
        """Each event has the generator's estimate so far, so a run's last has the best. It is 0 if it has none."""
        stored, position = event.cross_section, self.nominal if self._version == _HEPMC3 else 0  # HepMC2 has one
        return value if stored and 0 < (value := stored.xsec(position)) < math.inf else 0

    def blocks(self, wanted: range) -> Iterator[tuple[range, list[_Event]]]:
        for entries, text in self._pieces():
            if needed := range(max(entries.start, wanted.start), min(entries.stop, wanted.stop)):
                yield needed, [*map(_Event.of, self._parsed(text, entries, needed))]

    def _pieces(self) -> Iterator[tuple[range, bytes]]:
        """Yields all of the text, in pieces that hold whole events. The last piece has the last event."""
        self._content.seek(0)
        text, start = b"", 0
        while more := self._content.read(max(BLOCK_BYTES, len(text))):
            if len(text) > _LARGEST_EVENT_BYTES:
                raise InputError(f"it has an event or a header of more than {_LARGEST_EVENT_BYTES >> 20} MB")
            if (cut := more.rfind(_EVENT_START)) < 0:
                text += more
                continue
            piece, text = text + more[:cut], more[cut:]
            yield range(start, start := start + piece.count(_EVENT_START)), piece
        entries = range(start, start + text.count(_EVENT_START))
        if not text.rstrip().endswith(_END):
            raise InputError(
                f"it is truncated: it ends after {max(entries.stop - 1, 0):,} whole events, without END_EVENT_LISTING"
            )
        yield entries, text

    def _parsed(self, text: bytes, entries: range, wanted: range) -> Iterator[Any]:
        """The library's events for some of the entries of a piece."""
        start = text.find(_EVENT_START)
        for _ in range(entries.start, wanted.start):
            start = text.find(_EVENT_START, start + 1)
        text = b"".join([self._header, memoryview(text)[start:], b"\n", self._version, _END, b"\n"])
        if b"\\" in text:
            text = _WEIGHT_NAMES.sub(lambda found: found[1] + found[2].replace(b" ", b"_"), text)
        stream = pyhepmc.io.pyiostream(io.BytesIO(text), 1 << 16)
        reader = _READERS[self._version](stream)
        for entry in wanted:
            if not reader.read_event(event := pyhepmc.GenEvent()):
                raise InputError(f"it is damaged: HepMC3 cannot parse the event at entry {entry}")
            yield event


def _columns(listing: _Listing) -> dict[str, Column]:
    def number(dtype: str, of_event: Callable[[_Event], float]) -> Column:
        return Column(np.dtype(dtype), 0, listing.blocks, lambda events: Values(np.array([*map(of_event, events)])))

    def array(dtype: str, of_event: Callable[[_Event], Any]) -> Column:
        return Column(np.dtype(dtype), 1, listing.blocks, lambda events: Values.of_ragged([*map(of_event, events)]))

    columns = {
        "event": number("i8", lambda event: event.number),
        "genWeight": number("f8", partial(_weight, listing.nominal)),
        "genWeights": array("f8", lambda event: event.weights),
    }
    for name, position in _weight_columns(listing.weight_names).items():
        columns[name] = number("f8", partial(_weight, position))
    for name in _PARTICLE_FIELDS:
        dtype = "i4" if name in ("pdgId", "status") else "f8"
        columns[f"Particle_{name}"] = array(dtype, partial(_of_particles, name))
        if name != "status":
            columns[f"FinalState_{name}"] = array(dtype, partial(_of_final_state, name))
    return columns


def _weight_columns(names: Sequence[str]) -> dict[str, int]:
    """Names that differ only in their punctuation get no column."""
    columns = [re.sub(r"[^A-Za-z0-9]+", "_", f"genWeight_{name}").rstrip("_") for name in names]
    uses = Counter([*columns, "genWeight"])
    return {column: position for position, column in enumerate(columns) if uses[column] == 1}


def _weight(position: int, event: _Event) -> float:
    if position >= len(event.weights):
        raise InputError(f"its event {event.number} has fewer weights than the first one")
    return event.weights[position]


def _of_particles(name: str, event: _Event) -> NDArray[Any]:
    return event.particles[name]


def _of_final_state(name: str, event: _Event) -> Any:
    return event.particles[name][event.particles["status"] == _FINAL_STATUS]
