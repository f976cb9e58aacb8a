"""CMS NanoAOD, in each generation that stores particle-flow candidates, and with any jets that link to them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from lundframe.errors import ConfigurationError
from lundframe.files.layouts.layout import TIGHT_CHECKS, Collection, Layout, Reading
from lundframe.files.layouts.names import existing, looks_like_truth, present, radius_in, required, stored_axis

#: The columns of each table, by their fields.
_Tables = Mapping[str, Mapping[str, str]]

# A file may have the tables of several generations. The jets then take their name from the first of these.
_GENERATIONS = ("NanoAOD v15", "PFNano", "PFNano 106X", "PFNano of April 2020")
# The name of a link's particle index shows its generation and its particles, at detector level and at truth level.
_PARTICLE_INDICES = {
    "pfCandIdx": ("NanoAOD v15", "PFCand", "GenPartCand"),
    "genPartCandIdx": ("NanoAOD v15", "", "GenPartCand"),
    "pFCandsIdx": ("PFNano", "PFCands", "GenCands"),
    "genCandsIdx": ("PFNano", "", "GenCands"),
    "candIdx": ("PFNano 106X", "JetPFCands", "GenJetCands"),
}
# Any other table of links starts with the name of its jets.
_JETS_OF_LINKS = {
    "GenFatJetCands": "GenJetAK8",
    "JetPFCandsAK8": "FatJet",
    "GenJetCandsAK8": "GenJetAK8",
}
_STANDARD_RADII = {"FatJet": 0.8, "Jet": 0.4, "GenJetAK8": 0.8, "GenJet": 0.4}
PHOTON_IDS = [22, 2]  # 2 is an electromagnetic deposit in the forward calorimeter
_AK8 = {"algorithm": "antikt", "radius": 0.8, "pt_min": 170.0}


@dataclass(frozen=True)
class _Links:
    """A table that assigns particles to jets. It may be the table of the particles itself."""

    name: str
    generation: str
    jets: str
    #: These are the tables that it may point to, the likeliest first.
    particles: list[str]
    columns: Reading


def _tables(columns: frozenset[str]) -> _Tables:
    """uproot gives each array a counter of its own, such as nFatJet_pt. Those form no table."""
    tables: dict[str, dict[str, str]] = defaultdict(dict)
    for column in sorted(columns - {f"n{column}" for column in columns}):
        if match := re.fullmatch(r"([A-Za-z\d]+)[_.](.+)", column):
            tables[match[1]][match[2]] = column
    return dict(tables)


def _particles(columns: frozenset[str], table: str) -> Reading:
    momenta = required(columns, f"{table}_", pt="pt", eta="eta", phi="phi")
    extras = existing(columns, f"{table}_", mass="m") | existing(columns, f"{table}_", mass="mass")
    extras |= existing(columns, f"{table}_", charge="charge", pdg_id="pdgId")
    if table != "PFCand":  # v15 stores momenta with the weight already in them
        extras |= existing(columns, f"{table}_", weight="puppiWeight")
    return momenta and {**momenta, **extras, "photon_ids": PHOTON_IDS}


def _is_scouting(table: str) -> bool:
    return table.startswith("Scouting")


def _candidate_tables(tables: _Tables) -> list[str]:
    """The tables of particles. Scouting has its own, of which the translated candidates come first."""
    names = [name for name in tables if "Cand" in name or name == "ScoutingParticle"]
    found = [name for name in names if {"pt", "eta", "phi"} <= tables[name].keys()]
    return sorted(found, key=lambda name: name != "ScoutingPFCandidate")


def _links(tables: _Tables, name: str) -> _Links | None:
    fields, candidates, truth = tables[name], _candidate_tables(tables), looks_like_truth(name)
    jet_index = fields.get("jetIdx") or fields.get("genJetIdx")
    owners = [*_STANDARD_RADII, *(other for other in tables if "pt" in tables[other] and "Cand" not in other)]
    jets = _JETS_OF_LINKS.get(name) or max((other for other in owners if name.startswith(other)), key=len, default="")
    if not (jet_index and jets):
        return None
    index = next((field for field in fields if re.fullmatch(r"\w*[cC]and(s|idate)?Idx", field)), "")
    if not index:
        own = _Links(name, "PFNano of April 2020", jets, [name], {"jet_index": jet_index, "particle_index": ""})
        return own if name in candidates else None
    generation, *usual = _PARTICLE_INDICES.get(index, ("PFNano", "", ""))
    alike = [t for t in candidates if (looks_like_truth(t), _is_scouting(t)) == (truth, _is_scouting(name))]
    named = [usual[truth]] if usual[truth] in candidates else []
    particles = [table for table in (alike + named if _is_scouting(name) else named or alike) if table != name]
    links = {"jet_index": jet_index, "particle_index": fields[index]}
    return _Links(name, generation, jets, particles, links) if particles else None


def _linked(columns: frozenset[str], links: _Links) -> Collection:
    jets, truth = links.jets, looks_like_truth(links.jets)
    stored: dict[str, object] = {**existing(columns, f"{jets}_", jet_pt="pt", jet_raw_factor="rawFactor")}
    stored |= stored_axis(columns, f"{jets}_")
    radius = _STANDARD_RADII.get(jets) or radius_in(jets) or (0.8 if "Fat" in jets else 0.0)
    if truth or "jet_raw_factor" in stored:
        stored |= TIGHT_CHECKS
    readings: list[Reading] = []
    for table in links.particles:
        reading = {**_particles(columns, table), **stored, **links.columns, "radius": radius}
        unweighted = [{**reading, "weight": ""}] if "weight" in reading and jets != "FatJet" else []
        # Run 2's AK4 jets have no PUPPI weights and Run 3's do. Only the former have a pile-up id.
        readings += unweighted if unweighted and existing(columns, f"{jets}_", id="puId") else [reading, *unweighted]
    return Collection(jets, readings, radius >= 0.8, truth, family=f"{radius:g}", preferred=jets in _STANDARD_RADII)


def _in_jets(columns: frozenset[str], links: list[_Links], table: str) -> Reading:
    """Returns the columns that show which candidates are in stored jets. By default PFNano stores no others."""
    if indices := sorted(filter(None, (each.columns["particle_index"] for each in links if table in each.particles))):
        return {"in_jets_indices": indices}
    collections = ("GenJetAK8", "GenJet") if looks_like_truth(table) else ("FatJet", "Jet")
    counts = (existing(columns, f"{jets}_", count="nConstituents") for jets in collections)
    return {} if _is_scouting(table) else {"in_jets_counts": [found["count"] for found in counts if found]}


def _whole_events(columns: frozenset[str], tables: _Tables, links: list[_Links]) -> Iterator[Collection]:
    candidates = _candidate_tables(tables)
    scouting = [table for table in candidates if _is_scouting(table)][:1]
    for table, found in {"PFCands": "AK8", "GenCands": "GenAK8", **dict.fromkeys(scouting, "ScoutingAK8")}.items():
        if table not in candidates:
            continue
        readings, truth = [{**_particles(columns, table), **_in_jets(columns, links, table)}], looks_like_truth(table)
        event = Collection(table, readings, truth=truth, whole_event=True, preferred=not _is_scouting(table))
        # Its jets have to be found, unless there are linked ones to read.
        if not any(table in each.particles or (truth and not _is_scouting(each.name)) for each in links):
            others = any(not looks_like_truth(each.name) for each in links) and not truth
            yield replace(event, name=found, large_radius=True, whole_event=False, finder=_AK8, on_request=others)
        yield event


def recognize(columns: frozenset[str]) -> Layout | None:
    tables = _tables(columns)
    links = [found for name in tables if "Cand" in name and (found := _links(tables, name))]
    order = [*_STANDARD_RADII, *sorted(each.jets for each in links)]
    links.sort(key=lambda each: (_GENERATIONS.index(each.generation), order.index(each.jets)))
    collections: list[Collection] = []
    for each in links:
        jets = _linked(columns, each)
        is_repeated = any(earlier.name == jets.name for earlier in collections)
        collections.append(replace(jets, name=each.name, on_request=True) if is_repeated else jets)
    collections += _whole_events(columns, tables, links)
    if collections:
        name = " and ".join(dict.fromkeys(each.generation for each in links)) or "NanoAOD"
        identifiers = present(columns, "run", "luminosityBlock", "event")
        return Layout(f"CMS {name}", collections, identifiers, present(columns, "genWeight"))
    if "luminosityBlock" in columns and "rawFactor" in tables.get("Jet", ()):
        raise ConfigurationError(
            "this CMS NanoAOD has jets but no constituents: use NanoAOD v15 or later, or make PFNano from MiniAOD"
        )
    return None
