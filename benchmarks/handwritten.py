"""The peer of a whole job: PyROOT, RDataFrame and LundGenerator, writing the branches of options/lund.py.

    handwritten.py LAYOUT TREE OUTPUT INPUT

An OUTPUT of "none" only reads the branches that the job would.
"""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any


def _cms(table: str, links: str, row: str, weighted: bool = True, jets: str = "FatJet") -> str:
    momentum = f"withMass({table}_pt[k], {table}_eta[k], {table}_phi[k], {table}_mass[k])"
    weight = f" * {table}_puppiWeight[k]" if weighted else ""
    return f"byJetIndex({jets}_pt.size(), {links}_jetIdx, [&](int i) {{ int k = {row}; return {momentum}{weight}; }})"


def _delphes(name: str, pt: str, *mass: str) -> str:
    return f".add({', '.join(f'{name}_{leaf}' for leaf in ('fUniqueID', pt, 'Eta', 'Phi', *mass))})"


def _cartesian(prefix: str, names: str, row: str = "i", unit: float = 1) -> str:
    components = ", ".join(f"{prefix}{name}[{row}] * {unit}" for name in names.split())
    return f"[&](int i) {{ return PseudoJet({components}); }}"


def _podio(table: str, index: str) -> str:
    return _cartesian(table, "momentum_x momentum_y momentum_z energy", f"{index}[i]")


def _edm4hep(index: str, ranges: str = "Jet_particles", table: str = "ReconstructedParticles_") -> str:
    return f"byCounts({ranges}_end - {ranges}_begin, {_podio(table, index)})"


def _flow(kind: str) -> str:
    pt, eta, phi, mass = (f"Global{kind}ParticleFlowObjectsAuxDyn_{name}[i]" for name in ("pt", "eta", "phi", "m"))
    return f"withMass({pt} * 1e-3, {eta}, {phi}, {mass} * 1e-3)"


_NESTED = "nested(fatjet_constituent_pt, fatjet_constituent_eta, fatjet_constituent_phi, fatjet_constituent_e, {})"
_PFNANO = _cms("PFCands", "FatJetPFCands", "FatJetPFCands_pFCandsIdx[i]")
_EIC, _SCOUTING = "ReconstructedJets_constituents", "ScoutingFatPFJetRecluster"
_CLUSTERS = "CaloCalTopoClustersAuxDyn_cal"
_ALICE = "data_fJetConstituents_f"

# How to get the jets, with _ for whatever in a branch's name cannot be in an identifier.
JETS = {
    "simulated": "byCounts(Jet_nConstituents, [&](int i) {"
    " return withMass(Particle_pt[i], Particle_eta[i], Particle_phi[i], Particle_mass[i]); })",
    "cms_v15": _cms("PFCand", "FatJetPFCand", "FatJetPFCand_pfCandIdx[i]", weighted=False),
    "cms_pfnano": _PFNANO,
    "cms_pfnano_rntuple": _PFNANO,
    "cms_106x": _cms("JetPFCands", "JetPFCandsAK8", "JetPFCandsAK8_candIdx[i]"),
    "cms_2020": _cms("FatJetPFCands", "FatJetPFCands", "i"),
    "delphes_eflow": f"ById(){_delphes('EFlowTrack', 'PT', 'Mass')}{_delphes('EFlowPhoton', 'ET')}"
    f"{_delphes('EFlowNeutralHadron', 'ET')}.follow(FatJet_Constituents)",
    "delphes_candidates": f"ById(){_delphes('ParticleFlowCandidate', 'PT', 'Mass')}.follow(FatJet_Constituents)",
    "jetclass": f"oneJet(part_px.size(), {_cartesian('part_', 'px py pz energy')})",
    "atlas_nested": _NESTED.format(1),
    "atlas_nested_mev": _NESTED.format(1e-3),
    "atlas_padded": "oneJet(Sum(fjet_clus_pt > 0), [&](int i) {"
    " return withEnergy(fjet_clus_pt[i] * 1e-3, fjet_clus_eta[i], fjet_clus_phi[i], fjet_clus_E[i] * 1e-3); })",
    "edm4hep": _edm4hep("_Jet_particles_index"),
    "edm4hep_old": _edm4hep("Jet_2_index"),
    "alice": f"oneJet({_ALICE}Pt.size(), [&](int i) {{"
    f" return withMass({_ALICE}Pt[i], {_ALICE}Eta[i], {_ALICE}Phi[i], 0.13957); }})",
    "lhcb": f"oneJet(Jet_Dtr_PX.size(), {_cartesian('Jet_Dtr_', 'PX PY PZ E', unit=1e-3)})",
    "edm4hep_by_id": _edm4hep("_Durham_particles_index", "Durham_particles", "Chosen_"),
    "edm4eic_mixed": f"byCounts({_EIC}_end - {_EIC}_begin, [&](int i) {{ return _{_EIC}_collectionID[i] == 4000000001 ?"
    f" {_podio('Chosen_', f'_{_EIC}_index')}(i) : {_podio('Third_', f'_{_EIC}_index')}(i); }})",
    "xaod_clusters": "byLists(AntiKt10LCTopoJetsAuxDyn_constituentLinks, [&](auto link) { int i = link.m_persIndex;"
    f" return withMass({_CLUSTERS}E[i] * 1e-3 / std::cosh(1. * {_CLUSTERS}Eta[i]),"
    f" {_CLUSTERS}Eta[i], {_CLUSTERS}Phi[i], 0); }})",
    "xaod_flow": "byLists(AntiKt10EMPFlowJetsAuxDyn_constituentLinks, [&](auto link) { int i = link.m_persIndex;"
    f" return link.m_persKey == 543762593 ? {_flow('Charged')} : {_flow('Neutral')}; }})",
    "cms_dotted": _PFNANO,
    "cms_scouting": _cms(
        "ScoutingPFCandidate", f"{_SCOUTING}Cands", f"{_SCOUTING}Cands_pfCandIdx[i]", weighted=False, jets=_SCOUTING
    ),
    "delphes_subjets": f"ById(){_delphes('ParticleFlowCandidate', 'PT', 'Mass')}"
    ".followSubjets(FatJet_Constituents, Jet_fUniqueID, Jet_Constituents)",
    "delphes_particles": "antiKt(Particle_Status, [&](int i) {"
    " return withMass(Particle_PT[i], Particle_Eta[i], Particle_Phi[i], Particle_Mass[i]); })",
    "list_rvec": "nestedWithMass(rvec_pt, rvec_eta, rvec_phi, rvec_mass)",
    "list_members": "byMembers<JetWithVectors>(members)",
    "list_padded": 'twoDimensional->read("padded_", rdfentry_, nj, {})',
    "list_fixed": 'twoDimensional->read("fixed_", rdfentry_, nj, fixed_n)',
    "list_lorentz": "byLists(lorentz, [](const auto& p) { return ofVector(p); })",
    "list_polar": "byLists(polar, [](const auto& p) { return ofVector(p); })",
    "list_indexed": "byLists(indexed_rows, [&](int i) { return ofVector(indexed[i]); })",
    "list_split": "byTracks(split)",
    "list_event": "byTracks(wholeEvent.jets)",
    **dict.fromkeys(
        ("folders", "friend_tree", "friend_file"),
        "byCounts(jtsize, [&](int i) { return withMass(pfPt[i], pfEta[i], pfPhi[i], pfMass[i]); })",
    ),
}
_METADATA = {"MetaData", "podio_metadata"}
BRANCHES = [f"LundJet_{name}" for name in ("pt", "eta", "phi", "mass", "nConstituents", "status")]
BRANCHES += [f"Lund_{name}" for name in ("jetIdx", "delta", "kt", "z", "kappa", "psi", "mass")]


def load(root: Any) -> None:
    root.gErrorIgnoreLevel = root.kError
    for library in ("libfastjet", "libfastjettools", "libfastjetplugins", "libfastjetcontribfragile"):
        root.gSystem.Load(library)
    header = Path(__file__).with_suffix(".h")
    root.gInterpreter.Declare(f'#pragma cling optimize(2)\n#include "{header}"\nusing namespace handwritten;')
    root.fastjet.ClusterSequence.set_fastjet_banner_stream(root.nullptr)


@contextmanager
def opened(root: Any, layout: str, path: str) -> Iterator[Any]:
    """Gives the frame of a file that tests/support has written."""
    if not layout.startswith(("folders", "friend_")):
        with root.TFile.Open(path) as file:
            [name] = {key.GetName() for key in file.GetListOfKeys() if "Process" not in key.GetName()} - _METADATA
        if layout in ("list_padded", "list_fixed"):
            root.handwritten.openTwoDimensional(path, name)
        frame = root.RDataFrame(name, path)
        yield frame.Alias("wholeEvent", "event") if layout == "list_event" else frame
        return
    chain, friend = root.TChain(""), root.TChain("")
    for name in {"folders": [f"DF_{i}/jets" for i in range(1, 12)], "friend_tree": ["jets/t"]}.get(layout, ["Events"]):
        chain.Add(f"{path}?#{name}")
    if layout != "folders":
        friend.Add(f"{path}?#pf/pftree" if layout == "friend_tree" else f"{path[:-5]}_particles.root?#Events")
        chain.AddFriend(friend, "particles")
    yield root.RDataFrame(chain)


def run(root: Any, frame: Any, layout: str, output: str) -> None:
    columns = [str(column) for column in frame.GetColumnNames()]
    words = set(re.findall(r"\w+", JETS[layout]))
    for column in columns:
        if (plain := column.replace(".", "_").replace("#", "_")) != column and plain in words:
            frame = frame.Alias(plain, column)
    if output == "none":
        used = words & {str(column) for column in frame.GetColumnNames()}
        frame.Define("all", f"touch({', '.join(sorted(used))})").Sum["int"]("all").GetValue()
        return
    frame = frame.Define("all", f"return decluster({JETS[layout]});")
    for branch in BRANCHES:
        frame = frame.Define(branch, f"all.{branch}")
    frame = frame.Define("Input_file", "1LL").Define("Input_entry", "(long long)rdfentry_")
    frame = frame.Define("Input_weight", "1. * genWeight" if "genWeight" in columns else "1.")
    numbers = () if layout == "list_event" else ("run", "luminosityBlock", "event", "genWeight")
    copied = [column for column in numbers if column in columns]
    options = root.RDF.RSnapshotOptions()
    options.fCompressionAlgorithm, options.fCompressionLevel = root.RCompressionSetting.EAlgorithm.kZSTD, 1
    frame.Snapshot("lund", output, [*BRANCHES, "Input_file", "Input_entry", "Input_weight", *copied], options)


def main(layout: str, tree: str, output: str, path: str) -> None:
    os.environ.update(CPPYY_API_PATH="none", ROOT_RDF_SNAPSHOT_INFO="0")
    import ROOT

    load(ROOT)
    run(ROOT, ROOT.RDataFrame(tree, path), layout, output)


if __name__ == "__main__":
    main(*sys.argv[1:])
