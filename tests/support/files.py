"""Writes simulated jets in every layout. Each writer returns the constituents as a reader should find them."""

import os
import subprocess
import sys
from functools import partial
from pathlib import Path

import awkward as ak
import numpy as np
import pyhepmc
import uproot

from lundframe.backend import interpreter, subprocesses
from lundframe.installation import SAMPLE
from support import oracle

FIELDS = ("pt", "eta", "phi", "mass", "charge", "pdgId")


def simulated(path=SAMPLE, level="", entries=slice(None)):
    """[entry, jet, particle], with the FIELDS."""
    with uproot.open(path) as file:
        arrays = file["Events"].arrays(
            filter_name=[f"{level}Particle_*", f"{level}Jet_nConstituents"], entry_stop=entries.stop
        )[entries]
    counts = arrays[f"{level}Jet_nConstituents"]
    particles = ak.flatten(ak.zip({field: arrays[f"{level}Particle_{field}"] for field in FIELDS}))
    return ak.unflatten(ak.unflatten(particles, ak.flatten(counts)), ak.num(counts))


def momenta(jets, **changes):
    values = {"pt": jets.pt, "eta": jets.eta, "phi": jets.phi, "mass": jets.mass} | changes
    return oracle.polar(**values, kind=oracle.kinds(jets.charge, jets.pdgId))


def write_tree(path, branches, name="Events", basket_entries=500):
    """A record of arrays becomes a NanoAOD table."""
    with uproot.recreate(path, compression=uproot.ZSTD(1)) as file:
        add_tree(file, name, branches, basket_entries)
    return path


def add_tree(file, name, branches, basket_entries=500):
    arrays = {key: ak.to_packed(ak.Array(value)) for key, value in branches.items()}
    tree = file.mktree(name, {key: value.type.content for key, value in arrays.items()}, counter_name=_counter)
    for start in range(0, len(next(iter(arrays.values()))), basket_entries):
        tree.extend({key: value[start : start + basket_entries] for key, value in arrays.items()})


def _counter(name):
    return "n" + "".join(filter(str.isalnum, name))


def single(values):
    return ak.values_astype(values, np.float32)


def _integers(values, kind=np.int32):
    return ak.values_astype(values, kind)


def _flat(values):
    return ak.flatten(values, axis=2)


def summed_pt(particles):
    return single(np.hypot(ak.sum(particles.px, axis=-1), ak.sum(particles.py, axis=-1)))


def _axes(particles):
    px, py, pz = (ak.sum(particles[field], axis=-1) for field in ("px", "py", "pz"))
    return {"eta": single(np.arcsinh(pz / np.hypot(px, py))), "phi": single(np.arctan2(py, px))}


def _jet_index(jets):
    return _flat(ak.broadcast_arrays(ak.local_index(jets, axis=1), jets.pt)[0])


def _event_numbers(jets):
    numbers = np.arange(len(jets))
    return {
        "event": (numbers + 1000).astype(np.uint64),
        "run": np.ones(len(jets), np.uint32),
        "genWeight": single(numbers % 5 - 1.0),
    }


def cms(path, jets, table, links=None, index="pFCandsIdx", integer=np.int32, extra=None):
    """The particles are stored backwards, behind one that is in no jet. Generations with a weight get one."""
    weighted = table != "PFCand"
    weight = single(ak.where(jets.charge == 0, 0.5, 1.0)) if weighted else 1.0
    expected = momenta(jets, weight=weight)
    ids = ak.where(jets.charge != 0, 211 * np.sign(jets.charge), ak.where(jets.pdgId == 22, 22, 130))
    fields = {"pt": jets.pt, "eta": jets.eta, "phi": jets.phi, "mass": jets.mass, "pdgId": _integers(ids)}
    if weighted:
        fields |= {"charge": _integers(jets.charge), "puppiWeight": weight}
    particles = _flat(ak.zip(fields))
    jet_index = _integers(_jet_index(jets), integer)
    pt = summed_pt(expected)
    branches = _event_numbers(jets) | {
        "FatJet": ak.zip({"pt": pt * 2, "rawFactor": ak.full_like(pt, 0.5), **_axes(expected)})
    }
    if links is None:
        branches[table] = ak.with_field(particles, jet_index, "jetIdx")
    else:
        branches[table] = ak.concatenate([particles[:, :1], particles[:, ::-1]], axis=1)
        position = ak.num(particles) - ak.local_index(particles)
        branches[links] = ak.zip({"jetIdx": jet_index, index: _integers(position, integer)})
    write_tree(path, branches | (extra or {}))
    return expected


def rntuple(path, jets):
    expected = cms(tree := Path(path).with_suffix(".tree.root"), jets, "PFCands", "FatJetPFCands")
    convert_to_rntuple(tree, path)
    return expected


def convert_to_rntuple(tree, path):
    def convert(root):
        options = root.RDF.RSnapshotOptions()
        options.fOutputFormat = root.RDF.ESnapshotOutputFormat.kRNTuple
        root.RDataFrame("Events", str(tree)).Snapshot("Events", str(path), "", options)

    _in_root(convert)


def _in_root(action):
    """Calls it with the ROOT module in a process of its own, so that no dictionary stays behind."""
    root = interpreter.root()

    def silently():
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        action(root)

    subprocesses.in_subprocess(subprocesses.Task(silently, RuntimeError))


_COMPILE = """
import sys, ROOT
ROOT.gSystem.SetBuildDir(sys.argv[1], True)
ROOT.gSystem.SetFlagsOpt("-O0")
assert ROOT.gSystem.CompileMacro(sys.argv[2], "kOsc")
"""


def load_objects(root, folder):
    """Loads objects.C. A new process compiles it, since ROOT would link it to all that earlier tests have loaded."""
    library = Path(folder, "objects_C.so").absolute()
    if not library.exists():
        source = Path(__file__).with_name("objects.C")
        subprocess.run([sys.executable, "-c", _COMPILE, library.parent, source], check=True)
    assert root.gSystem.Load(str(library)) >= 0


def call_objects(path, function, *arguments):
    """Calls a function of objects.C, whose library is kept beside `path`."""
    _in_root(lambda root: (load_objects(root, Path(path).parent), getattr(root, function)(*arguments)))


def with_objects(path, jets, layout, expected, pt, last, unit=1):
    columns = {
        "pt": pt,
        "eta": jets.eta,
        "phi": jets.phi,
        "last": last,
        "charge": _integers(jets.charge),
        "id": jets.pdgId,
    }
    branches = {key: _flat(value) for key, value in columns.items()}
    branches |= {"n": _integers(ak.num(jets, axis=2)), "jet_pt": single(summed_pt(expected) * unit)}
    branches |= {f"jet_{key}": value for key, value in _axes(expected).items()}
    flat = write_tree(Path(path).with_suffix(".flat.root"), branches, "flat")
    call_objects(path, "objects", str(flat), str(path), layout)
    return expected


def delphes(path, jets, layout):
    return with_objects(path, jets, layout, momenta(jets), jets.pt, jets.mass)


def _with_energy(jets, unit):
    pt, energy = single(jets.pt * unit), single(momenta(jets).e * unit)
    return pt, energy, oracle.polar(pt, jets.eta, jets.phi, e=energy, weight=1 / unit)


def atlas_nested(path, jets, unit):
    pt, energy, expected = _with_energy(jets, unit)
    return with_objects(path, jets, "nested", expected, pt, energy, unit)


def atlas_padded(path, jets):
    jets = ak.flatten(jets)
    pt, energy, expected = _with_energy(jets, 1000)
    width = int(ak.max(ak.num(jets))) + 3
    columns = {"pt": pt, "eta": jets.eta, "phi": jets.phi, "E": energy}
    padded = {
        f"fjet_clus_{key}": ak.to_numpy(single(ak.fill_none(ak.pad_none(value, width, clip=True), 0)))
        for key, value in columns.items()
    }
    write_tree(path, padded | {"fjet_pt": single(summed_pt(expected) * 1100)}, "FlatSubstructureJetTree")
    return expected[:, np.newaxis]


def _cartesian(jets, unit=1):
    exact = momenta(jets)
    stored = [single(exact[field] * unit) for field in ("px", "py", "pz", "e")]
    return stored, oracle.cartesian(*(ak.values_astype(value, float) / unit for value in stored), exact.kind)


def edm4hep(path, jets, index, ids):
    stored, expected = _cartesian(jets)
    columns = dict(zip(("momentum.x", "momentum.y", "momentum.z", "energy"), stored, strict=True))
    columns |= {
        "charge": single(jets.charge),
        ids: _integers(ak.where(jets.charge != 0, 0, ak.where(jets.pdgId == 22, 22, 130))),
    }
    branches = {f"ReconstructedParticles.{key}": _flat(value)[:, ::-1] for key, value in columns.items()}
    counts = ak.num(jets, axis=2)
    totals = np.cumsum(ak.to_numpy(ak.flatten(counts)))
    before = np.concatenate([[0], np.cumsum(ak.to_numpy(ak.sum(counts, axis=1)))[:-1]])
    ends = ak.unflatten(totals, ak.num(counts)) - before
    branches |= {
        index: _integers(ak.local_index(_flat(jets))[:, ::-1]),
        "Jet.particles_begin": _integers(ends - counts, np.uint32),
        "Jet.particles_end": _integers(ends, np.uint32),
        "Jet.momentum.x": single(ak.sum(expected.px, axis=-1)),
        "Jet.momentum.y": single(ak.sum(expected.py, axis=-1)),
        "Jet.momentum.z": single(ak.sum(expected.pz, axis=-1)),
    }
    write_tree(path, branches, "events")
    return expected


def jetclass(path, jets):
    jets = ak.flatten(jets)
    stored, expected = _cartesian(jets)
    columns = dict(zip(("px", "py", "pz", "energy"), stored, strict=True))
    columns |= {
        "charge": single(jets.charge),
        "isPhoton": jets.pdgId == 22,
        "isElectron": _integers(abs(jets.pdgId) == 11),
    }
    write_tree(path, {"part": ak.zip(columns), "jet": ak.zip({"pt": summed_pt(expected), **_axes(expected)})}, "tree")
    return expected[:, np.newaxis]


def alice(path, jets):
    jets = ak.flatten(jets)
    phi = single(jets.phi % (2 * np.pi))
    columns = {"fPt": jets.pt, "fEta": jets.eta, "fPhi": phi}
    write_tree(path, {f"data.fJetConstituents.{key}": value for key, value in columns.items()}, "substructure")
    return oracle.polar(jets.pt, jets.eta, phi, 0.13957)[:, np.newaxis]


def lhcb(path, jets):
    jets = ak.flatten(jets)
    stored, expected = _cartesian(jets, 1000)
    columns = dict(zip(("PX", "PY", "PZ", "E"), stored, strict=True)) | {
        "ID": single(jets.pdgId),
        "ThreeCharge": single(3 * jets.charge),
    }
    write_tree(path, {"Jet_Dtr": ak.zip(columns), "Jet_PT": single(summed_pt(expected) * 1000)}, "DecayTree")
    return expected[:, np.newaxis]


def sample(path, jets, whole_events=False):
    """A whole event also has a soft photon near the beam, which is in no jet."""
    expected = momenta(jets)
    table = ak.zip({"pt": summed_pt(expected), "nConstituents": _integers(ak.num(jets, axis=2)), **_axes(expected)})
    particles = _flat(jets)
    if whole_events:
        values = {"pt": 0.125, "eta": 6, "phi": 0, "mass": 0, "charge": 0, "pdgId": 22}
        photon = ak.zip({key: ak.full_like(particles[key][:, :1], value) for key, value in values.items()})
        particles = ak.concatenate([particles, photon], axis=1)
    write_tree(path, _event_numbers(jets) | {"Jet": table, "Particle": particles})
    return expected


def write_jets(path, jets):
    """The same, for a test that needs only the path. Every event weighs 1."""
    table = ak.zip({"pt": summed_pt(momenta(jets)), "nConstituents": _integers(ak.num(jets, axis=2))})
    return write_tree(path, {"Jet": table, "Particle": _flat(jets)})


def write_without_ids(path, jets):
    """The same for a detector that measures charges, but does not tell photons from neutral hadrons."""
    table = ak.zip({"pt": summed_pt(momenta(jets)), "nConstituents": _integers(ak.num(jets, axis=2))})
    return write_tree(path, {"Jet": table, "Particle": ak.without_field(_flat(jets), "pdgId")})


def within(jets, radius):
    """The constituents that are this near their jet's hardest one."""
    hardest = ak.firsts(jets[ak.argmax(jets.pt, axis=2, keepdims=True)], axis=2)
    near = np.hypot(jets.eta - hardest.eta, (jets.phi - hardest.phi + np.pi) % (2 * np.pi) - np.pi) < radius
    return jets[ak.drop_none(near)]


WRITERS = {
    "simulated": sample,
    "cms_v15": partial(cms, table="PFCand", links="FatJetPFCand", index="pfCandIdx"),
    "cms_pfnano": partial(cms, table="PFCands", links="FatJetPFCands"),
    "cms_pfnano_rntuple": rntuple,
    "cms_106x": partial(cms, table="JetPFCands", links="JetPFCandsAK8", index="candIdx", integer=np.int16),
    "cms_2020": partial(cms, table="FatJetPFCands", integer=np.uint8),
    "delphes_eflow": partial(delphes, layout="eflow"),
    "delphes_candidates": partial(delphes, layout="candidates"),
    "jetclass": jetclass,
    "atlas_nested": partial(atlas_nested, unit=1),
    "atlas_nested_mev": partial(atlas_nested, unit=1000),
    "atlas_padded": atlas_padded,
    "edm4hep": partial(edm4hep, index="_Jet_particles.index", ids="PDG"),
    "edm4hep_old": partial(edm4hep, index="Jet#2.index", ids="type"),
    "alice": alice,
    "lhcb": lhcb,
}
WITHOUT_KINDS = ("atlas_nested", "atlas_nested_mev", "atlas_padded", "alice")


def final_particles(path):
    """For each event of a HepMC file, rows of px, py, pz and E in GeV, without the particles along the beam."""
    events = []
    with pyhepmc.open(path) as file:
        for event in file:
            event.set_units(pyhepmc.Units.GEV, pyhepmc.Units.MM)
            all_particles = event.numpy.particles
            rows = np.column_stack([getattr(all_particles, name) for name in ("px", "py", "pz", "e")])
            events.append(rows[(all_particles.status == 1) & (np.hypot(rows[:, 0], rows[:, 1]) > 0)])
    return events
