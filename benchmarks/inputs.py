"""The speed benchmarks' files, all made from one sample of dijets."""

from __future__ import annotations

import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import awkward as ak
import numpy as np
import uproot

from benchmarks.common import CHECKOUT, dijets, repeated
from support import files

NANO = "cms_nano_v15.root"
_NANO_COLUMNS = "/^(run|luminosityBlock|event|genWeight|FatJet_(pt|eta|phi|mass|rawFactor)|(FatJet)?PFCand_.*)$/"


@dataclass(frozen=True)
class Input:
    path: Path
    jets: int

    def times(self, copies: int) -> Input:
        return Input(repeated(self.path, copies), self.jets * copies)


class Inputs:
    def __init__(self, sample: Path, folder: Path) -> None:
        self.folder = folder
        #: A job overwrites only what another job wrote, so any other program has the second output.
        self.output, self.other_output = folder / "out.root", folder / "other.root"
        entries = files.simulated(sample)
        #: [entry, jet, particle], for the entries with jets.
        self.entries = entries[ak.num(entries) > 0]
        self.tiny = self.write("tiny", ak.flatten(self.entries)[:10, np.newaxis])
        self.whole = self.write("whole", self.entries)

    def write(self, name: str, entries: ak.Array) -> Input:
        files.sample(path := self.folder / f"{name}.root", entries)
        return Input(path, int(ak.sum(ak.num(entries))))

    def resized(self, size: int, count: int) -> ak.Array:
        """[entry, jet, particle], with one jet an entry: jets cut down to their hardest particles, or else piled on one
        another with their axes scattered over a jet's area, and with their pt shared out."""
        jets = ak.flatten(self.entries)
        usual = ak.mean(ak.num(jets))
        if size <= usual:
            jets = jets[ak.num(jets) >= size][:, :size]
        else:
            scatter = np.random.default_rng(1).uniform(-0.3, 0.3, (2, len(jets)))
            for field, offset in zip(("eta", "phi"), scatter, strict=True):
                apart = (jets[field] - jets[field][:, 0] + np.pi) % (2 * np.pi) - np.pi
                jets[field] = files.single(apart - ak.mean(apart, weight=jets.pt, axis=1) + offset)
            for field in ("pt", "mass"):
                jets[field] = files.single(jets[field] * usual / size)
            particles = ak.flatten(jets)
            jets = ak.unflatten(particles[: len(particles) // size * size], np.full(len(particles) // size, size))
        return jets[np.arange(count) % len(jets)][:, np.newaxis]

    def of_size(self, size: int, particles: int) -> Input:
        """Jets with `size` particles each. The count makes up for the cost of an entry and of a large jet."""
        return self.write(f"size{size}", self.resized(size, int(particles / (20 + size + size**2 / 2000))))

    def sparse(self, spacing: int) -> Input:
        """One entry in `spacing` has a jet."""
        jets = ak.flatten(self.entries)
        return self.write("sparse", ak.unflatten(jets, (np.arange(len(jets) * spacing) % spacing == 0).astype(int)))

    def real_nano(self, source: Path) -> Input:
        """The jets of a real NanoAOD v15 file, stored as CMS stores them: in LZMA, with one counter for each table."""
        with uproot.open(source) as file:
            columns = file["Events"].arrays(filter_name=_NANO_COLUMNS, how=dict)
        tables = {name: columns[name] for name in columns if "_" not in name}
        for table in ("FatJet", "FatJetPFCand", "PFCand"):
            own = [name for name in columns if name.startswith(f"{table}_")]
            tables[table] = ak.zip({name.partition("_")[2]: columns[name] for name in own})
        with uproot.recreate(plain := self.folder / "nano_plain.root") as file:
            file.mktree("Events", {name: values.type.content for name, values in tables.items()}).extend(tables)
        subprocess.run(["hadd", "-f209", path := self.folder / "nano.root", plain], check=True, capture_output=True)
        return Input(path, int(ak.sum(ak.num(tables["FatJet"]))))


def turned_copies(entries: ak.Array, count: int) -> ak.Array:
    """That many entries, in turn. Each copy is turned and scaled anew, so that it does not compress better."""
    entries = ak.to_packed(entries[np.arange(count) % len(entries)])
    turn, shift, scale = np.random.default_rng(1).uniform([0, -0.1, 0.9], [2 * np.pi, 0.1, 1.1], (count, 3)).T
    entries["phi"] = files.single((entries.phi + turn) % (2 * np.pi) - np.pi)
    entries["eta"] = files.single(entries.eta + shift)
    entries["pt"] = files.single(entries.pt * scale)
    return entries


def shipped_entries(count: int) -> ak.Array:
    """[entry, jet, particle], as `turned_copies` of the shipped sample's entries with jets."""
    entries = files.simulated()
    return turned_copies(entries[ak.num(entries) > 0], count)


def public_file(name: str) -> Path | None:
    """One of the public files that the tests read too, if LUNDFRAME_TEST_DATA names their folder."""
    if not (folder := os.environ.get("LUNDFRAME_TEST_DATA")):
        print(f"The rows of {name} are left out, since LUNDFRAME_TEST_DATA does not name its folder.\n")
        return None
    return CHECKOUT / folder / name


@contextmanager
def made_in(samples: Path) -> Iterator[Inputs]:
    with tempfile.TemporaryDirectory(dir=samples) as folder:
        yield Inputs(dijets(samples), Path(folder))
