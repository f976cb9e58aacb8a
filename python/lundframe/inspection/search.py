"""Looks for jets in a file of no known layout: it tries the columns that look like particles, jets and links."""

from __future__ import annotations

import math
import statistics
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from os.path import commonprefix

from lundframe.chain.properties import as_keywords
from lundframe.chain.readers import Jets
from lundframe.errors import ConfigurationError
from lundframe.files.layouts import Collection, Reading
from lundframe.files.layouts.names import looks_large, looks_like_truth, radius_in
from lundframe.inspection.link_columns import Profile, likeliest_links
from lundframe.inspection.momentum_columns import Table, numbered_features, table_of_features, tables_in
from lundframe.inspection.preview import JET_BRANCHES, Preview

_MOST_TABLES, _MOST_LINKS = 4, 20
# The hardest particle of a typical entry is below this in GeV, and above it in MeV.
_HARDEST_IN_GEV = 3000
# A trial measures the closure, and so rejects no jet for it.
_ANY_CLOSURE = {"closure_tolerance": 1e9, "write_closure": True}
_DEFAULT_TOLERANCE = Jets.properties["closure_tolerance"].default
# A misfit is about |closure - 1|. Jets without a stored pt, and so without a closure, get this one.
_UNCHECKED = 0.2
# The search ends once a misfit is below this.
_EXACT = 0.03


@dataclass(frozen=True)
class Attempt:
    """One guess at how to read the jets, and how well it has worked."""

    #: This says which particles, jets and link were tried.
    subject: str
    reading: Reading
    verdict: str
    #: The lowest is the best. It is infinite if the reading gives no jets.
    misfit: float = math.inf


@dataclass(frozen=True)
class Search:
    particles: Sequence[Table]
    jets: Sequence[Table]
    attempts: Sequence[Attempt]
    #: This is the best reading, or else all particles of an entry with a jet finder. It is None if there are none.
    collection: Collection | None


def search(preview: Preview) -> Search:
    tables, profiles, integers = _tables_and_profiles(preview)

    def size(table: Table) -> float:
        return profiles[table.first_column].mean_size

    with_momenta = [table for table in tables if table.has_momenta and table.depth > 0]
    particles = [table for table in with_momenta if not table.is_of_jets and size(table) > 1]
    particles = particles or [table for table in with_momenta if size(table) > 10]
    particles.sort(key=lambda table: (looks_like_truth(table.name), table.depth < 2, -size(table)))
    # Leptons and photons have columns like those of constituents, but there are far fewer of them.
    particles = [table for table in particles if size(table) >= size(particles[0]) / 10][:_MOST_TABLES]
    others = [table for table in tables if table not in particles and table.depth < 2 and size(table) > 0]
    jets = [table for table in others if table.is_of_jets]
    jets = jets or [table for table in others if particles and size(table) < size(particles[0]) / 3]
    jets = [table for table in jets if table.as_stored_jets().keys() & {"jet_pt", "jet_px", "jet_eta"}]

    pairs = [(each, other) for each in particles for other in _likeliest(jets, each)]
    linked = (_readings(*pair, links, profiles) for pair in pairs for links in _links(*pair, profiles, integers))
    in_cones = (_readings(*pair, links, profiles) for pair in pairs for links in _cones(*pair))
    attempts: list[Attempt] = []
    for readings in chain(islice(linked, _MOST_LINKS), islice(in_cones, _MOST_TABLES)):
        attempts += [_attempt(preview, subject, reading) for subject, reading in readings]
        if min(attempt.misfit for attempt in attempts) < _EXACT:
            break
    usable = [attempt for attempt in attempts if math.isfinite(attempt.misfit)]
    # Cones about any jets give some closure, so among those the order of the names decides.
    linking = [attempt for attempt in usable if "cone_radius" not in attempt.reading]
    if best := min(linking, key=lambda attempt: attempt.misfit, default=None) or next(iter(usable), None):
        return Search(particles, jets, attempts, Collection("found", [best.reading]))
    return Search(particles, jets, attempts, _whole_event(particles[0], profiles) if particles else None)


def _tables_and_profiles(preview: Preview) -> tuple[list[Table], dict[str, Profile], dict[str, Profile]]:
    """Returns the tables, the profiles of their columns, and those of the arrays of integers."""
    types = {column: kind for column, kind in sorted(preview.number_types().items()) if kind.count("[") <= 2}
    tables = tables_in(types)
    integers = [name for name, kind in types.items() if "int" in kind and "[" in kind]
    integers = [name for name in integers if not name.endswith(("fBits", "fUniqueID"))]
    # RDataFrame lists a branch under the names of its parents and of its tree too.
    integers = [name for name in integers if name.partition(".")[2] not in integers]
    described = (table.columns.get(key) for table in tables for key in ("pt", "p", "px", "pdg_id", "status"))
    names = [*filter(None, described), *(table.first_column for table in tables), *integers]
    unnamed = numbered_features(types)
    profiles = preview.profiles({name: types[name] for name in chain(names, *unnamed.values())})
    guessed = (table_of_features(stem, own, [profiles[name].maxima for name in own]) for stem, own in unnamed.items())
    tables += filter(None, guessed)
    return tables, profiles, {name: profiles[name] for name in integers}


def _of_particles(table: Table, profiles: Mapping[str, Profile]) -> Reading:
    """The properties that read a table as particles, without the weight or any column whose values belie its name."""
    columns = {key: column for key, column in table.columns.items() if key != "weight"}
    # Pions have the id 211. A column that only numbers the particles stays below their number.
    if ids := profiles.get(columns.get("pdg_id", "")):
        is_numbering = all(highest <= size for highest, size in zip(ids.maxima, ids.sizes, strict=True))
        if max(ids.maxima) < 211 or is_numbering:
            del columns["pdg_id"]
    if (status := profiles.get(columns.get("status", ""))) and not ("pdg_id" in columns and max(status.maxima) >= 1):
        del columns["status"]
    hardest = statistics.median([each for each in profiles[table.first_column].maxima if each > 0] or [0])
    return {**columns, **({"unit": "MeV"} if hardest > _HARDEST_IN_GEV else {})}


def _likeliest(all_jets: Sequence[Table], particles: Table) -> Sequence[Table | None]:
    """The jets that these particles may belong to, by their names."""

    def rank(jets: Table) -> tuple[int, ...]:
        is_of_other_level = looks_like_truth(jets.name) != looks_like_truth(particles.name)
        shared = len(commonprefix([jets.name, particles.name]))
        return is_of_other_level, -(shared // 3), "sub" in jets.name.lower(), not looks_large(jets.name), len(jets.name)

    return sorted(all_jets, key=rank)[:_MOST_TABLES] or [None]


def _links(
    particles: Table, jets: Table | None, profiles: Mapping[str, Profile], integers: Mapping[str, Profile]
) -> Iterator[Reading]:
    own, stored = profiles[particles.first_column], profiles[jets.first_column] if jets else None
    is_one_jet = particles.depth == 1 and jets is not None and jets.depth == 0
    if not is_one_jet:
        free = {name: profile for name, profile in integers.items() if name not in particles.columns.values()}
        yield from likeliest_links(free, own, stored)[:_MOST_TABLES]
    # An entry may be one jet, or each jet may have the same number of places. A generator's record is neither.
    is_regular = not stored or len({a / b for a, b in zip(own.sizes, stored.sizes, strict=True) if b}) == 1
    if particles.depth == 1 and (is_one_jet or is_regular) and "status" not in _of_particles(particles, profiles):
        yield {"padded": True}


def _cones(particles: Table, jets: Table | None) -> Iterator[Reading]:
    if jets and particles.depth == 1 and {"eta", "phi"} <= jets.columns.keys():
        yield {"cone_radius": radius_in(jets.name) or (0.8 if looks_large(jets.name) else 0.4)}


def _readings(
    particles: Table, jets: Table | None, links: Reading, profiles: Mapping[str, Profile]
) -> Iterator[tuple[str, Reading]]:
    """The reading with these links, and its description. Only the closure can show whether a weight belongs in it."""
    reading = {**_of_particles(particles, profiles), **links, **(jets.as_stored_jets() if jets else {})}
    subject = f"{particles.name}{f' in {jets.name}' if jets else ''} by {as_keywords(links) or 'nesting'}"
    yield subject, reading
    if "weight" in particles.columns and reading.keys() & {"jet_pt", "jet_px"}:
        yield f"{subject}, weighted", {**reading, "weight": particles.columns["weight"]}


def _attempt(preview: Preview, subject: str, reading: Reading) -> Attempt:
    try:
        trial = preview.try_reading(Jets("LundJet", **reading, **_ANY_CLOSURE))
    except ConfigurationError as error:
        return Attempt(subject, reading, str(error).rpartition(": ")[2])
    counts = {name.removeprefix("LundJet."): count for name, count in trial.counts.items()}
    pts, masses, closures = (trial.jets[name] for name in JET_BRANCHES)
    good = [(pt, mass, closure) for pt, mass, closure in zip(pts, masses, closures, strict=True) if pt > 0]
    filled = counts["jets"] - counts["empty"]
    if len(good) <= 0.8 * filled or filled < counts["jets"] / 4:
        return Attempt(subject, reading, f"only {len(good):,} of {counts['jets']:,.0f} jets pass the checks")

    misfit = 1 - len(good) / filled
    misfit += _EXACT * (counts["dropped_particles"] > 5 * filled)  # they are probably padding
    closures = sorted(closure for *_, closure in good if closure > 0)
    if not closures:
        if "jet_eta" not in reading and statistics.median(mass / pt for pt, mass, _ in good) > 1:
            return Attempt(subject, reading, "the sums have more mass than pt, so they are no jets")
        return Attempt(subject, reading, f"{len(good):,} jets, with no stored pt to check them", misfit + _UNCHECKED)
    low, median, high = (closures[int(share * len(closures))] for share in (0.1, 0.5, 0.9))
    verdict = f"{len(good):,} jets, with a median closure of {median:.3f}"
    if not 0.2 < median < 2:
        return Attempt(subject, reading, verdict)
    if (spread := max(high - 1, 1 - low)) > _DEFAULT_TOLERANCE:
        reading = {**reading, "closure_tolerance": math.ceil(10 * spread) / 10}
    return Attempt(subject, reading, verdict, misfit + abs(math.log(median)) + (high - low) / 4)


def _whole_event(particles: Table, profiles: Mapping[str, Profile]) -> Collection | None:
    if particles.depth != 1:
        return None
    reading = _of_particles(particles, profiles)
    hardest = max(profiles[particles.first_column].maxima) / (1000 if "unit" in reading else 1)
    finder = {"algorithm": "antikt", "radius": 0.4, "pt_min": min(20.0, float(f"{max(hardest, 0) / 2:.1g}"))}
    return Collection("found", [reading], whole_event=True, finder=finder)
