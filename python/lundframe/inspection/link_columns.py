"""Finds the columns of an unknown ntuple that could link particles to jets, by the sizes and values of their arrays."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, product

from lundframe.files.layouts import Reading

_BEGIN = re.compile(r"begin|first|start|offset", re.IGNORECASE)
_END = re.compile(r"end|stop", re.IGNORECASE)
_COUNT = re.compile(r"(^|[._])n|count|num|size|mult|length", re.IGNORECASE)
_OF_JET = re.compile(r"jet|jt|owner", re.IGNORECASE)
_INDEX = re.compile(r"idx|ind|ref|link|row|const|id$", re.IGNORECASE)
_MOST_CANDIDATES = 500


@dataclass(frozen=True)
class Profile:
    """A column in the first entries. Each list has a number for each entry."""

    depth: int
    sizes: Sequence[float]
    sums: Sequence[float]
    maxima: Sequence[float]

    @classmethod
    def of(cls, depth: int, entries: Sequence[Sequence[float]]) -> Profile:
        """The sums and the maxima leave out NaN and huge numbers, as those of C++'s `EventLoop::profile` do."""
        usable = [[number for number in entry if abs(number) < 1e30] for entry in entries]
        return cls(depth, [*map(len, entries)], [*map(sum, usable)], [max(each, default=-1e30) for each in usable])

    @property
    def mean_size(self) -> float:
        return sum(self.sizes) / max(len(self.sizes), 1)

    def could_index(self, sizes: Sequence[float]) -> bool:
        return all(highest < size for highest, size in zip(self.maxima, sizes, strict=True) if highest >= 0)


def likeliest_links(integers: Mapping[str, Profile], particles: Profile, jets: Profile | None) -> list[Reading]:
    """The reader's properties for each link that the columns of integers allow, in the order that their names suggest.

    A real ntuple has dozens of flags and multiplicities whose sizes and values would let them be links.
    """

    def penalty(key: str, column: object) -> float:
        if key == "counts":
            return (not _COUNT.search(str(column))) + (not _INDEX.search(str(column))) / 4
        if key == "jet_index":
            return ((not _OF_JET.search(str(column))) + (not _INDEX.search(str(column)))) / 2
        return key == "particle_index" and not _INDEX.search(str(column))

    found = islice(_possible_links(integers, particles, jets), _MOST_CANDIDATES)
    return sorted(found, key=lambda links: sum(penalty(*link) for link in links.items()))


def _possible_links(integers: Mapping[str, Profile], particles: Profile, jets: Profile | None) -> Iterator[Reading]:
    if particles.depth == 2:
        yield {}
        yield {"padded": True}
        per_jet = (name for name in _per_jet(integers, jets) if _COUNT.search(name))
        yield from ({"counts": name} for name in per_jet)
        return
    yield from _dividing(integers, particles.sizes, jets)
    for name, listed in integers.items():
        is_long = listed.mean_size >= 2 * (jets.mean_size if jets else 1)
        is_list = is_long and listed.could_index(particles.sizes) and max(listed.maxima) >= particles.mean_size / 10
        if is_list and listed.depth == 2:
            yield {"particle_index": name}
        elif is_list:
            others = {other: profile for other, profile in integers.items() if other != name}
            yield from ({**links, "particle_index": name} for links in _dividing(others, listed.sizes, jets))


def _per_jet(integers: Mapping[str, Profile], jets: Profile | None) -> dict[str, Profile]:
    flat = {name: profile for name, profile in integers.items() if profile.depth == 1}
    return {
        name: each
        for name, each in flat.items()
        if (each.sizes == jets.sizes if jets else _OF_JET.search(name) or _COUNT.search(name))
    }


def _dividing(integers: Mapping[str, Profile], rows: Sequence[float], jets: Profile | None) -> Iterator[Reading]:
    """The links that divide this many rows of each entry among the jets."""
    per_jet = _per_jet(integers, jets)
    counts = {name: each for name, each in per_jet.items() if all(a <= b for a, b in zip(each.sums, rows, strict=True))}
    yield from ({"counts": name} for name in counts if counts[name].sums == rows)

    per_row = [name for name, each in integers.items() if each.depth == 1 and each.sizes == rows]
    for name in sorted(per_row, key=lambda name: not _OF_JET.search(name.rpartition("_")[2])):
        fits = (
            jets
            and integers[name].could_index(jets.sizes)
            and max(integers[name].maxima) >= min(max(jets.sizes) - 1, 1)
        )
        if fits or (not jets and _OF_JET.search(name)):
            yield {"jet_index": name}

    places = [name for name, each in per_jet.items() if each.could_index([size + 1 for size in rows])]
    for begin, other in product(filter(_BEGIN.search, places), places):
        if other != begin and (_END.search(other) or _COUNT.search(other)):
            yield {"begin": begin, "end" if _END.search(other) else "counts": other}
    # Particles that are in no jet may follow the others.
    yield from ({"counts": name} for name in counts if counts[name].sums != rows and "const" in name.lower())
