"""Finds the columns of an unknown ntuple that look like particles and like jets, by their names and their types."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

# The other members of a vector of ROOT's or podio's follow these, as in "Tracks.fCoordinates.fX".
_VECTOR = r"\.?(?:fcoordinates\.f|fp\.f|momentum[._]|mom[._]?|p4[._])"
_JET = re.compile(r"jet|jt|fj|ak\d|^j$")
_CONSTITUENT = re.compile(r"const|part|trk|track|cand|pf|clus|tow|dau|dtr|cell|flow")
# These tables have the components of momenta in their names, but hold something else.
_NO_MOMENTA = re.compile(r"err|sigma|unc$|rel$|vert|vtx|posit|point|hit")
_LARGEST_ANGLE = 7
_LAST_COMPONENTS = {"energy": ("e", "energy", "en", "t"), "mass": ("m", "mass")}
_PROPERTIES = {
    "charge": ("charge", "q", "ch"),
    "pdg_id": ("pdgid", "pdg_id", "pdg", "pid", "id"),
    "status": ("status", "ks", "generatorstatus"),
    "weight": ("puppiweight", "puppi_weight", "puppiw", "weight", "w"),
}


@dataclass(frozen=True)
class Table:
    """Columns whose names differ only in the quantity."""

    name: str
    #: This has the column for each of the reader's properties, such as "pt".
    columns: Mapping[str, str]
    #: The numbers are within this many levels of arrays.
    depth: int

    @property
    def first_column(self) -> str:
        return next(iter(self.columns.values()))

    @property
    def has_momenta(self) -> bool:
        return "px" in self.columns or ("phi" in self.columns and bool(self.columns.keys() & {"pt", "p"}))

    @property
    def is_of_jets(self) -> bool:
        """Whether its name is that of jets. In a name such as "jet_track", the last word decides."""
        jets, others = (
            [match.start() for match in words.finditer(self.name.lower())] for words in (_JET, _CONSTITUENT)
        )
        return self.depth < 2 and max(jets, default=-1) > max(others, default=-1)

    def as_stored_jets(self) -> dict[str, str]:
        """The reader's properties that check the jets against this table."""
        return {
            f"jet_{key}": self.columns[key] for key in ("pt", "eta", "phi", "px", "py", "pz") if key in self.columns
        }


class _Names:
    """Looks up the columns of one table: those that have another word between the same start and the same end."""

    def __init__(
        self, types: Mapping[str, str], known: Mapping[tuple[str, int], str], column: str, word: slice
    ) -> None:
        self._known, self.depth = known, types[column].count("[")
        self._start, self._end = column[: word.start].lower(), column[word.stop :].lower()
        stem = re.sub(rf"(?i)({_VECTOR}|\.f|^f|[._]+)$", "", column[: word.start])
        self._starts = [self._start, *(stem.lower() + joint for joint in ("_", ".", ".f") if stem)]
        if "." in stem:  # the angles may be within a member of the particle
            self._starts.append(stem.lower().rpartition(".")[0] + ".")
        self.name = stem + column[word.stop :] or "(no prefix)"

    def find(self, **words: tuple[str, ...]) -> dict[str, str]:
        """Returns the first property that has a column, by one of its words."""
        for key, spellings in words.items():
            for name in (start + word + self._end for word in spellings for start in self._starts):
                is_time = name == self._start + "t" + self._end and not self._start.endswith("fcoordinates.f")
                if (name, self.depth) in self._known and not is_time:
                    return {key: self._known[name, self.depth]}
        return {}

    def table(self, momenta: Mapping[str, str]) -> Table:
        columns = {**momenta, **self.find(**_LAST_COMPONENTS)}
        for key, words in _PROPERTIES.items():
            columns |= self.find(**{key: words})
        return Table(self.name, columns, self.depth)


def _around(types: Mapping[str, str], known: Mapping[tuple[str, int], str], column: str) -> Iterator[Table]:
    """The tables in which the column is px or φ."""
    for match in re.finditer(rf"px|(?:{_VECTOR})(x)$", column.lower()):
        names = _Names(types, known, column, slice(*match.span(1 if match[1] else 0)))
        others = {f"p{axis}": (axis if match[1] else f"p{axis}",) for axis in "yz"}
        momenta = {"px": column} | names.find(py=others["py"]) | names.find(pz=others["pz"])
        if len(momenta) == 3:
            yield names.table(momenta)
    for match in re.finditer("phi", column.lower()):
        names = _Names(types, known, column, slice(*match.span()))
        if angle := names.find(eta=("eta",), theta=("theta",)):
            size = names.find(pt=("pt", "et", "perp"), p=("p", "e", "energy"))
            yield names.table({**size, **angle, "phi": column})
        elif (angle := names.find(eta=("rap", "rapidity", "y"))) and not names.find(**_LAST_COMPONENTS):
            # Without a mass, the rapidity is η.
            yield names.table({**names.find(pt=("pt", "perp")), **angle, "phi": column})


def numbered_features(types: Mapping[str, str]) -> dict[str, list[str]]:
    """For each array [entry, particle, feature], the columns of its first features, which have no names."""
    stems = [name for name, kind in types.items() if kind.startswith("float") and kind.endswith("[][]")]
    found = {stem: [name for i in range(4) if (name := f"{stem}_{i}") in types] for stem in stems}
    return {stem: names for stem, names in found.items() if len(names) >= 3}


def table_of_features(stem: str, names: Sequence[str], maxima: Sequence[Sequence[float]]) -> Table | None:
    """Tells the usual orders of the features apart by the largest value of each in each entry."""
    first, second, third, *_ = (max(each, default=0) for each in maxima)
    if first > _LARGEST_ANGLE and max(second, third) <= _LARGEST_ANGLE:
        return Table(stem, dict(zip(("pt", "eta", "phi"), names, strict=False)), 1)
    for order in (("energy", "px", "py", "pz"), ("px", "py", "pz", "energy")) if len(names) == 4 else ():
        if all(entry[order.index("energy")] >= max(entry) * (1 - 1e-6) for entry in zip(*maxima, strict=True)):
            return Table(stem, {key: names[order.index(key)] for key in ("px", "py", "pz", "energy")}, 1)
    return None


def tables_in(types: Mapping[str, str]) -> list[Table]:
    """Groups the columns into tables of momenta. `types` has C++'s `numberType` of each column."""
    real = sorted((name for name in types if types[name].startswith("float")), key=lambda name: (len(name), name))
    known = {(name.lower(), types[name].count("[")): name for name in sorted(types, reverse=True) if types[name]}
    found = [table for column in real for table in _around(types, known, column)]
    found.sort(key=lambda table: "px" not in table.columns)
    # Some files store nothing of a jet but its pt.
    used = {column for table in found for column in table.columns.values()}
    lone = (re.fullmatch(r"(?i)(.+?)[._]?pt", column) for column in real if column not in used)
    found += [
        table
        for match in lone
        if match and (table := Table(match[1], {"pt": match[0]}, types[match[0]].count("["))).is_of_jets
    ]

    tables: dict[tuple[str, int], Table] = {}
    for table in found:
        # RDataFrame lists a branch under the names of its parents and of its tree too.
        is_repeated = any(
            table.depth == other.depth
            and (table.name.endswith(f".{other.name}") or table.first_column.endswith(f".{other.first_column}"))
            for other in tables.values()
        )
        if not (is_repeated or _NO_MOMENTA.search(table.name.lower())):
            tables.setdefault((table.name, table.depth), table)
    return list(tables.values())
