"""EDM4hep and EDM4eic, as podio has stored them before and since its version 0.17."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Mapping

from lundframe.files.layouts.layout import Collection, Layout, Reading, ids_of_collections, joined
from lundframe.files.layouts.names import existing, looks_large, looks_like_truth, prefixes, present, required

#: Where podio's versions keep the names and the ids of the collections: the tree, and an expression for each.
ID_TABLES = (
    ("podio_metadata", "events___CollectionTypeInfo.name.c_str()", "events___CollectionTypeInfo.collectionID"),
    ("podio_metadata", "events___idTable.m_names", "events___idTable.m_collectionIDs"),
    ("metadata", "CollectionIDs.m_names", "CollectionIDs.m_collectionIDs"),
)

# Collections have free names. Those that the standard reconstructions make are read unless a user asks for others.
_USUAL_PARTICLES = ("ReconstructedParticles", "PandoraPFOs", "GeneratedParticles", "MCParticles", "Particle")
_USUAL_JETS = ("Jet", "RefinedVertexJets", "RefinedJets", "ReconstructedJets")
# Vertices and the missing momentum link to particles as jets do.
_NO_JETS = re.compile(r"MissingET|.*_RP|.*Vertices")
# A jet of an e+e- collision can fill a hemisphere.
_CHECKS = {"closure_tolerance": 0.02, "width_limit": math.inf}


def _particles(columns: frozenset[str], name: str) -> list[Reading]:
    """The readings of a collection. There are none unless it holds particles."""
    prefix = f"{name}."
    momenta = required(columns, prefix, px="momentum.x", py="momentum.y", pz="momentum.z", charge="charge")
    last = existing(columns, prefix, energy="energy") or existing(columns, prefix, mass="mass")
    if not (momenta and last):
        momenta = required(columns, prefix, px="momentum.x", py="momentum.y", pz="momentum.z", energy="energy")
        return [momenta] if momenta and name in _USUAL_PARTICLES else []
    particles = momenta | last | existing(columns, prefix, pdg_id="PDG")
    old_ids = {} if "pdg_id" in particles else existing(columns, prefix, pdg_id="type")
    # Some productions left those ids at 0.
    return [{**particles, **old_ids, "needs_photons": True}, particles] if old_ids else [particles]


def _is_truth(columns: frozenset[str], name: str) -> bool:
    return looks_like_truth(name) or name.startswith("MC") or f"{name}.generatorStatus" in columns


def _links(columns: frozenset[str], name: str) -> tuple[Reading, str]:
    """The ranges of a collection's constituents in a list of indices, and the column of their collections' ids."""
    for relation, lists in (("constituents", []), ("particles", [f"{name}#2"])):
        ranges = required(columns, f"{name}.{relation}_", begin="begin", end="end")
        for listed in (f"_{name}_{relation}", *lists):
            if ranges and f"{listed}.index" in columns:
                owners = present(columns, f"{listed}.collectionID")
                return {**ranges, "particle_index": f"{listed}.index"}, owners[0] if owners else ""
    return {}, ""


def _sources(columns: frozenset[str], jets: str, owners: str, tables: Mapping[str, list[Reading]]) -> Iterator[Reading]:
    """The collections that the links may point to, the likeliest first. Without a table of ids, the closure decides."""
    truth, ids = _is_truth(columns, jets), ids_of_collections(columns) if owners else {}
    names = sorted(
        (name for name in tables if name != jets),
        key=lambda name: (
            _is_truth(columns, name) != truth,
            name != jets.replace("Jets", "Particles"),
            name not in _USUAL_PARTICLES,
        ),
    )
    for name in names:
        checked = {"particle_collection": owners, "collection_ids": [ids[name]]} if name in ids else {}
        yield from ({**reading, **checked} for reading in tables[name])
    if len(known := [name for name in names if name in ids]) > 1:
        mixed = joined([tables[name][-1] for name in known])
        yield {**mixed, "particle_collection": owners, "collection_ids": [ids[name] for name in known]}


def _jets(columns: frozenset[str], name: str, tables: Mapping[str, list[Reading]]) -> Collection | None:
    links, owners = _links(columns, name)
    if not links or name in _USUAL_PARTICLES or _NO_JETS.fullmatch(name) or f"{name}.position.x" in columns:
        return None
    stored = required(columns, f"{name}.", jet_px="momentum.x", jet_py="momentum.y")
    stored |= existing(columns, f"{name}.", jet_pz="momentum.z") if stored else {}
    readings = [{**source, **links, **stored, **_CHECKS} for source in _sources(columns, name, owners, tables)]
    # Any reconstructed particle can link to others, and most do not.
    is_named = "jet" in name.lower() or links["begin"].endswith("constituents_begin")
    if not readings or not (stored or "jet" in name.lower()):
        return None
    family = re.sub(r"^(Reconstructed|Generated)", "", name) if name.startswith(("Reconstructed", "Generated")) else ""
    truth, preferred = _is_truth(columns, name), name in _USUAL_JETS
    return Collection(
        name, readings, looks_large(name), truth, family=family, preferred=preferred, on_request=not is_named
    )


def recognize(columns: frozenset[str]) -> Layout | None:
    linking = [*prefixes(columns, ".particles_begin"), *prefixes(columns, ".constituents_begin")]
    tables = {name: found for name in prefixes(columns, ".momentum.x") if (found := _particles(columns, name))}
    if not tables or not (linking or tables.keys() & set(_USUAL_PARTICLES)):
        return None
    collections = [jets for name in linking if (jets := _jets(columns, name, tables))]

    names = [name for name in tables if "jet" not in name.lower() and not _NO_JETS.fullmatch(name)]
    for name in names:
        truth, status = _is_truth(columns, name), existing(columns, f"{name}.", status="generatorStatus")
        usual = [other for other in _USUAL_PARTICLES if other in names and _is_truth(columns, other) == truth]
        readings = [{**reading, **status} for reading in tables[name]]
        collections.append(Collection(name, readings, truth=truth, whole_event=True, preferred=[name] == usual[:1]))
    identifiers = present(columns, "EventHeader.runNumber", "EventHeader.eventNumber")
    model = "EDM4eic" if prefixes(columns, ".constituents_begin") else "EDM4hep"
    return Layout(model, collections, identifiers, present(columns, "EventHeader.weight"), zero_weight_is_unset=True)
