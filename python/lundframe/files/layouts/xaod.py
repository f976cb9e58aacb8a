"""ATLAS's xAOD, whose jets have an ElementLink to each constituent: the key of its container, and its position."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from lundframe.errors import ConfigurationError
from lundframe.files.layouts import atlas
from lundframe.files.layouts.layout import (
    PION_MASS,
    TIGHT_CHECKS,
    Collection,
    Layout,
    Reading,
    ids_of_collections,
    joined,
)
from lundframe.files.layouts.names import radius_in

#: Where a file keeps the names and the keys of its containers: the tree, and an expression for each.
ID_TABLES = (("MetaData", "EventFormat.m_branchNames", "EventFormat.m_branchHashes"),)

#: The columns of each container, by its variables.
_Containers = Mapping[str, Mapping[str, str]]

# A shallow copy stores only what it changes, and has the rest in the first of these containers that exists.
_PARENTS = {
    r".*OriginTopoClusters": ("CaloCalTopoClusters",),
    r"\w+?(Charged|Neutral)(ParticleFlowObjects)": (r"Global\1\2", r"JetETMiss\1\2"),
}
# Particle flow's jets have weights and a correction for the vertex that the file does not hold.
_FLOW_CHECKS = {"closure_tolerance": 0.25, "closure_range": [0.3, 2.0]}


@dataclass(frozen=True)
class _Source:
    """Containers of which jets may be made."""

    #: This is in the names of such jets.
    word: str
    tables: Mapping[str, Reading]
    #: Whether the momenta are at the electromagnetic scale, as those of jets with "EM" in their name are.
    is_em_scale: bool = False


def _containers(columns: frozenset[str]) -> _Containers:
    own: dict[str, dict[str, str]] = defaultdict(dict)
    for column in sorted(columns):
        if match := re.fullmatch(r"(\w+)Aux(?:Dyn)?[.:](.+)", column):
            own[match[1]][match[2]] = column
    found = dict(own)
    for name in own:
        for pattern, parents in _PARENTS.items():
            if match := re.fullmatch(pattern, name):
                parent = next((own[each] for each in map(match.expand, parents) if each in own), {})
                found[name] = parent | own[name]
    return found


def _picked(variables: Mapping[str, str], **names: str) -> dict[str, str]:
    """A property for each of the variables, if the container has all of them."""
    return {key: variables[name] for key, name in names.items()} if set(names.values()) <= variables.keys() else {}


def _flow(variables: Mapping[str, str], pt: str = "pt", mass: str = "m") -> Reading:
    momenta = _picked(variables, pt=pt, eta="eta", phi="phi")
    return momenta and momenta | _picked(variables, mass=mass) | _picked(variables, charge="charge")


def _sources(containers: _Containers) -> Iterator[_Source]:
    for name, variables in containers.items():
        if name.startswith("Tau"):  # taus have particle-flow objects and clusters of their own
            continue
        if "Topo" in name and "Jet" not in name:  # a cluster is massless, so its |p| is its energy
            yield _Source("Topo", {name: _picked(variables, p="calE", eta="calEta", phi="calPhi")}, name[:2] == "EM")
            yield _Source("Topo", {name: _picked(variables, p="rawE", eta="rawEta", phi="rawPhi")}, True)
        elif name.startswith(("TruthParticles", "JetInputTruthParticles")):
            yield _Source("Truth", {name: _picked(variables, px="px", py="py", pz="pz", energy="e", pdg_id="pdgId")})
        elif name == "InDetTrackParticles":
            tracks = _picked(variables, q_over_p="qOverP", theta="theta", phi="phi")
            yield _Source("Track", {name: tracks})
        elif "NeutralParticleFlow" in name:
            charged = name.replace("Neutral", "Charged")
            tracks = dict(_flow(containers.get(charged, {})))
            is_original = variables.get("ptEM", "").startswith(name)
            yield _Source("PFlow", {charged: tracks, name: _flow(variables)}, not is_original)
            yield _Source("PFlow", {charged: tracks, name: _flow(variables, "ptEM", "mEM")}, is_original)
        elif (word := re.search("UFO|TrackCaloCluster|ParticleFlow", name)) and not re.search("Jets|Charged", name):
            yield _Source(word[0].replace("ParticleFlow", "PFlow"), {name: _flow(variables)})


def _jets(name: str, variables: Mapping[str, str], sources: list[_Source], ids: Mapping[str, int]) -> Collection | None:
    links = _picked(variables, particle_index="constituentLinks.m_persIndex")
    word = re.search("Truth|Topo|PFlow|UFO|TrackCaloCluster|Track", name)
    fitting = [each for each in sources if (each.word == word[0] if word else each.word not in ("Truth", "Track"))]
    fitting.sort(key=lambda each: each.is_em_scale != ("EM" in name))
    before = "JetConstitScaleMomentum_"
    at_scale = _picked(variables, closure_pt=f"{before}pt")
    axis = _picked(variables, jet_eta=f"{before}eta", jet_phi=f"{before}phi")
    stored = _picked(variables, jet_pt="pt") | at_scale | (axis or _picked(variables, jet_eta="eta", jet_phi="phi"))
    radius, truth = radius_in(name), "Truth" in name

    readings = []
    for source in fitting:
        keys: Reading = {}
        if source.tables.keys() <= ids.keys():
            keys = _picked(variables, particle_collection="constituentLinks.m_persKey")
            keys = {**keys, "collection_ids": [ids[container] for container in source.tables]}
        checks = _FLOW_CHECKS if source.word == "PFlow" else TIGHT_CHECKS
        checks = checks if at_scale or truth else atlas.CALIBRATED_CHECKS
        mass = {"assumed_mass": PION_MASS} if source.word == "Track" else {}
        if links and (keys or len(source.tables) == 1):
            particles = joined(list(source.tables.values()))
            readings.append({**particles, **mass, **links, **keys, **stored, **checks, "unit": "MeV", "radius": radius})
    if not readings:
        return None
    algorithm, grooming = re.match(r"[A-Za-z]*\d*", name), re.search("(Trimmed|SoftDrop).*", name)
    family = (algorithm[0] if algorithm else "") + (grooming[0] if grooming else "")
    is_large = radius >= 0.8 or "LargeR" in name
    preferred = name.startswith("AntiKt") and not grooming and not re.search("WZ|Track", name)
    return Collection(name, readings, is_large, truth, family=family, preferred=preferred)


def recognize(columns: frozenset[str]) -> Layout | None:
    if not any(column.endswith((".constituentLinks", ".constituentLinks.m_persIndex")) for column in columns):
        return None
    containers, ids = _containers(columns), ids_of_collections(columns)
    sources = [source for source in _sources(containers) if all(source.tables.values())]
    collections = [found for name in containers if (found := _jets(name, containers[name], sources, ids))]
    if not any("constituentLinks.m_persIndex" in variables for variables in containers.values()):
        raise ConfigurationError("RDataFrame cannot follow the links of this ATLAS xAOD; read its TTree in a job")
    if not collections:
        raise ConfigurationError(
            "this ATLAS xAOD has links to jet constituents, but not the constituents: PHYSLITE does not store them. "
            "Use an AOD, or a derivation that keeps the clusters or the particle-flow objects"
        )
    event = containers.get("EventInfo", {})
    identifiers = [
        event[name] for name in ("runNumber", "lumiBlock", "eventNumber", "mcChannelNumber") if name in event
    ]
    return Layout("ATLAS xAOD", collections, identifiers, list(_picked(event, weight="mcEventWeights").values()))
