"""HepMC, HDF5, Parquet and NPZ files as the inputs of jobs."""

import gzip
import pickle
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import awkward as ak
import h5py
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import uproot
import zstandard

import lundframe
from lundframe import ConfigurationError, Define, Filter, InputError, JetFinder, Jets, LundDeclusterer
from lundframe.files import foreign, samples
from lundframe.files.foreign import arrays, hepmc, parquet
from lundframe.files.inputs import resolve
from lundframe.files.opening import open_inputs
from support import files, oracle
from support import foreign as writers


@pytest.fixture(scope="module")
def few(jets):
    return jets[ak.num(jets) > 0][:20]


def found_jets(radius, pt_min):
    event = Jets("Event", whole_event=True)
    return LundDeclusterer("Lund", JetFinder("Found", event, radius=radius, pt_min=pt_min))


def read_column(path, name, entries, tree=""):
    """The values of one column, as its blocks give them."""
    with foreign.table_in(str(path), tree) as table:
        column, rows = table.columns[name], []
        for covered, block in column.blocks(entries):
            values = column.pick(block)
            nested = values.numbers.ravel().astype(float)
            for lengths in reversed(values.lengths):
                nested = ak.unflatten(nested, lengths)
            rows += [row for entry, row in zip(covered, ak.to_list(nested), strict=True) if entry in entries]
            if covered.stop >= entries.stop:
                return rows
    return rows


@pytest.mark.parametrize("name", writers.WRITERS)
def test_each_data_set_gives_the_planes_of_fastjet(run, lund, few, name):
    expected = writers.WRITERS[name](name, few)
    label = {"top": "is_signal_new", "atl": "labels", "jet": "jet_label", "ene": "y"}[name[:3]]
    events = run(lund, inputs=name, copy=label)
    oracle.assert_same_planes(events.Lund, oracle.fastjet_planes(expected))
    numbers = np.arange(len(expected))
    with uproot.open("out.root") as file:
        assert file["lund"][label].array().tolist() == (numbers % 2).tolist()
    assert events.Input.weight.tolist() == (numbers % 3 + 1 if "atlas" in name else numbers * 0 + 1).tolist()


def test_hepmc_files_in_slices(run, few):
    final = writers.hepmc("a.hepmc3.gz", few)
    writers.hepmc("b.dat", few[:7], version="HepMC2", unit="MEV")
    writers.hepmc("empty.hepmc3", few[:1])
    Path("empty.hepmc3").write_text(re.sub(r"(?s)\nE .*(\nHepMC::)", r"\1", Path("empty.hepmc3").read_text()))
    beams = Define("beams", "Sum(Particle_status == 4)")
    options = {"threads": 3, "copy": "genWeight*", "inputs": ["a.hepmc3.gz", "empty.hepmc3", "b.dat"]}
    events = run(found_jets(0.8, 100), beams, **options)

    expected = oracle.fastjet_planes(oracle.antikt_jets(ak.concatenate([final, final[:7]]), 0.8, 100))
    oracle.assert_same_planes(events.Lund, expected)
    numbers = np.array([*range(20), *range(7)])
    with uproot.open("out.root") as file:
        stored = file["lund"].arrays()
    assert stored.Input_entry.tolist() == numbers.tolist() == (stored.event - 1000).tolist()
    assert stored.Input_weight.tolist() == (numbers + 1).tolist() == (stored.genWeight_MUR_2_MUF_1 / 2).tolist()
    assert stored.genWeights.tolist() == np.outer(numbers + 1, [2, 1, 3]).tolist()
    assert set(stored.beams.tolist()) == {2}
    assert [file.cross_section for file in open_inputs(resolve(options["inputs"]))] == [69, None, 56]


def parsed_by_hand(text):
    """The visible final state of HepMC3's text, as [entry, particle]."""
    events = []
    for words in map(str.split, text.splitlines()):
        if words[:1] == ["E"]:
            events.append([])
        elif words[:1] == ["P"] and words[9] == "1" and abs(int(words[3])) not in (12, 14, 16):
            events[-1].append(tuple(map(float, words[4:8])))
    return oracle.cartesian(*ak.unzip(ak.Array(events)))


@pytest.mark.parametrize("name", ["pp_1tev.hepmc3.gz", "ee_higgs.hepmc3.zst"])
def test_public_generator_files(run, data, name):
    with (gzip if name.endswith("gz") else zstandard).open(data / name, "rt") as file:
        text = file.read()
    expected = oracle.fastjet_planes(oracle.antikt_jets(parsed_by_hand(text), 0.7, 3))
    assert ak.count(expected.kt) > 500
    oracle.assert_same_planes(run(found_jets(0.7, 3), inputs=data / name).Lund, expected)
    [opened] = open_inputs([str(data / name)])
    assert opened.cross_section == float(re.findall(r"GenCrossSection (\S+)", text)[-1])


def test_public_parquet_file(run, lund, data):
    stored = ak.from_parquet(data / "jetclass2.parquet")
    expected = oracle.cartesian(stored.part_px, stored.part_py, stored.part_pz, stored.part_energy)
    events = run(lund, inputs=data / "jetclass2.parquet")
    oracle.assert_same_planes(events.Lund, oracle.fastjet_planes(expected[:, np.newaxis]))


def test_a_sample_is_normalised_with_the_last_cross_section(lund, few):
    writers.hepmc("in.hepmc3", few[:4])
    lundframe.Job(chain=[lund], samples=[lundframe.Sample("Jets", "in.hepmc3")], luminosity=2, output="out").run()
    assert samples.sample_of("out/Jets.root").scale == pytest.approx(2 * 53 / (1 + 2 + 3 + 4))


def test_columns_named_by_hand(run, few):
    """Several jets per entry, in nested records, behind a filter that passes over whole row groups."""
    table = ak.Array({"jets": ak.zip({"parts": few}, depth_limit=2), "n": np.arange(20, dtype="u1"), "tag": ["a"] * 20})
    ak.to_parquet(table, "mine.parquet", row_group_size=3)
    reader = Jets("LundJet", **{field: f"jets.parts.{field}" for field in ("pt", "eta", "phi", "mass")})
    events = run(Filter("Some", "n < 2 || n > 12"), LundDeclusterer("Lund", reader), inputs="mine.parquet", weight="n")
    kept = [0, 1, *range(13, 20)]
    oracle.assert_same_planes(events.Lund, oracle.fastjet_planes(files.momenta(few[kept])))
    assert events.Input.weight.tolist() == kept


def test_a_submission_cuts_a_file_into_jobs(command, few):
    writers.hepmc("in.hepmc3.zst", few)
    job = ["options/lund.py", "--input", "in.hepmc3.zst"]
    assert "Collection AK8 (truth, large radius, default)" in command("inspect", "in.hepmc3.zst").stdout
    command("run", *job)
    command("submit", *job, "--batch", "slurm", "--jobs", "2", "--no-submit", "--folder", "jobs")
    [archive] = Path("jobs").glob("*.pyz")
    subprocess.run([sys.executable, archive.name, "--part=1"], cwd="jobs", check=True, capture_output=True)
    [output] = Path("jobs").glob("output/*.root")
    assert lundframe.read(output).tolist() == lundframe.read("lund.root")[10:].tolist()


def test_arrays_of_any_shape_in_any_slice(monkeypatch):
    monkeypatch.setattr(arrays, "BLOCK_BYTES", 200)
    cube = np.arange(30 * 5 * 3.0).reshape(30, 5, 3)
    records = np.rec.fromarrays([cube[..., 0].astype(">f4"), cube[..., 1].astype("i2")], names="pt,id")
    ragged = [np.arange(i % 4, dtype="f4") for i in range(30)]
    common = {"cube": cube, "tracks": records, "names": np.array([b"a"] * 30), "short": np.arange(3)}
    np.savez("plain.npz", **common)
    np.savez_compressed("fortran.npz", **common | {"cube": np.asfortranarray(cube)})
    with h5py.File("chunked.h5", "w", userblock_size=512) as file:
        for name, array in common.items():
            file.create_dataset(name, data=array, chunks=(3, *array.shape[1:]), compression="gzip")
        file.create_dataset("more/ragged", (30,), h5py.vlen_dtype("f4"))[:] = ragged
    Path("packed.h5.gz").write_bytes(gzip.compress(Path("chunked.h5").read_bytes()))

    expected = {"cube": cube, **{f"cube_{i}": cube[..., i] for i in range(3)}}
    expected |= {"tracks.pt": cube[..., 0], "tracks.id": cube[..., 1]}
    for path in ("plain.npz", "fortran.npz", "chunked.h5", "packed.h5.gz"):
        columns = expected | ({"more.ragged": ragged} if ".h5" in path else {})
        contents = foreign.contents_of(path, "")
        assert (contents.entries, contents.columns) == (30, set(columns))
        for name, values in columns.items():
            assert read_column(path, name, range(7, 26)) == [row.tolist() for row in values[7:26]], (path, name)


def test_hepmc_and_parquet_in_small_blocks(monkeypatch, few):
    final = writers.hepmc("once.hepmc3", few[:3])
    Path("twice.hepmc3").write_bytes(Path("once.hepmc3").read_bytes().replace(b"\n", b"\r\n") * 2)
    for size in (997, 20_000, 50_000):
        monkeypatch.setattr(hepmc, "BLOCK_BYTES", size)
        assert read_column("twice.hepmc3", "FinalState_px", range(1, 6)) == final.px[[1, 2, 0, 1, 2]].tolist()
    monkeypatch.setattr(parquet, "BLOCK_BYTES", 100)
    rows = [[1.0, 2.0], None, [], [3.0], [4.0, 5.0, 6.0]] * 4
    ak.to_parquet(ak.Array({"x": rows, "id": [[1, None]] * 20}), "nulls.parquet", row_group_size=8)
    assert read_column("nulls.parquet", "x", range(9, 19)) == [row or [] for row in rows[9:19]]
    with pytest.raises(InputError, match="its column id has a null"):
        read_column("nulls.parquet", "id", range(20))


@pytest.mark.parametrize("version", ["HepMC3", "HepMC2"])
def test_generator_runs_that_cat_has_joined(few, version):
    def joined(**second):
        writers.hepmc("a.hepmc", few[:2], version)
        writers.hepmc("b.hepmc", few[:4], version, **second)
        Path("both.hepmc").write_bytes(Path("a.hepmc").read_bytes() + Path("b.hepmc").read_bytes())
        return foreign.contents_of("both.hepmc", "")

    found = joined()
    assert (found.entries, found.cross_section) == (6, pytest.approx(6 / (2 / 51 + 4 / 53)))
    with pytest.raises(InputError, match="runs whose weights have different names"):
        joined(weight_names=["Weight", "Other", "Third"])


def test_columns_that_are_not_read_do_not_disturb_the_others():
    tags = pa.array([[("a", 9.0)], []], pa.map_(pa.string(), pa.float64()))
    pq.write_table(pa.table({"tags": tags, "x": [[1.0], [2.0, 3.0]], "y": [[4.0], [5.0, 6.0]]}), "map.parquet")
    assert foreign.contents_of("map.parquet", "").columns == {"x", "y"}
    assert [read_column("map.parquet", name, range(2)) for name in "xy"] == [[[1], [2, 3]], [[4], [5, 6]]]


@pytest.mark.filterwarnings("ignore:serializing objects with pickle")
@pytest.mark.parametrize("style", ["fixed", "table"])
def test_data_frames_with_flags_texts_and_an_index_of_several_levels(style):
    frame = pd.DataFrame({"x": [1.5, 2.5, 3.5], "flag": [True, False, True], "text": [*"abc"], "a": 1, "b": [1, 2, 3]})
    frame = frame.assign(kind=pd.Categorical([10, 20, 10])) if style == "table" else frame
    frame.set_index(["a", "b"]).to_hdf("frame.h5", key="frame", format=style)
    assert foreign.contents_of("frame.h5", "").columns - {"a", "b"} == {"x", "flag"}
    assert [read_column("frame.h5", name, range(1, 3)) for name in ("x", "flag")] == [[2.5, 3.5], [0, 1]]


def test_groups_take_the_place_of_trees():
    with h5py.File("sets.h5", "w") as file:
        file["train/pt"], file["test/pt"] = np.ones((5, 2)), np.ones((3, 2))
    with pytest.raises(ConfigurationError, match="choose from test, train with --tree"):
        foreign.contents_of("sets.h5", "")
    with pytest.raises(ConfigurationError, match='did you mean "test"'):
        foreign.contents_of("sets.h5", "tests")
    found = foreign.contents_of("sets.h5", "/test")
    assert (found.tree, found.entries, found.columns) == ("test", 3, {"pt"})


@pytest.mark.parametrize(
    "name", ["a.hepmc3", "a.hepmc3.gz", "a.hepmc3.zst", "a.hepmc3.xz", "a.h5", "a.parquet", "a.npz"]
)
def test_truncated_files(few, name):
    write = {"h5": writers.atlas_top, "parquet": writers.jetclass, "npz": writers.energyflow}
    write.get(name.rpartition(".")[2], writers.hepmc)(name, few[:3])
    whole = Path(name).read_bytes()
    for size in (len(whole) // 3, len(whole) - 40):
        Path(name).write_bytes(whole[:size])
        with pytest.raises(InputError, match=rf"^the input {name}: it is (a )?truncated"):
            foreign.contents_of(name, "")


def test_foreign_files():
    np.save("one.npy", np.ones(3))
    np.savez("pickled.npz", X=np.array([[1], [2, 3]], object), y=np.ones(2))
    with zipfile.ZipFile("texts.zip", "w") as archive:
        archive.writestr("a.txt", "text")
    with h5py.File("code.h5", "w") as file:
        file["table/table"] = np.zeros(2, [("index", "i8"), ("values_block_0", "f4", 1)])
        file["table"].attrs["pandas_type"] = np.bytes_("frame_table")
        file["table/table"].attrs["values_block_0_kind"] = np.bytes_(pickle.dumps([Path("a")], 0))
    causes = {"one.npy": "single NumPy array", "pickled.npz": "X holds pickled", "texts.zip": "without NumPy arrays"}
    causes["code.h5"] = "pickled as pathlib"
    for cause, content in {
        "is empty": b"",
        "Git LFS": b"version https://git-lfs.github.com/spec/v1\n",
        "web page": b"\n<!DOCTYPE html><html>",
        "Les Houches": gzip.compress(b'<LesHouchesEvents version="3.0">'),
        "compressed ROOT file": gzip.compress(b"root\0\0"),
        "neither HepMC3's": b"HepMC::IO_Ascii-START_EVENT_LISTING\nE 1\nHepMC::IO_GenEvent-END_EVENT_LISTING\n",
        "not a ROOT file, nor HepMC": b"1 2 3\n",
    }.items():
        Path(name := f"{len(causes)}.h5").write_bytes(content)
        causes[name] = cause
    for name, cause in causes.items():
        with pytest.raises(InputError, match=rf"^the input {name}: .*{cause}"):
            foreign.contents_of(name, "")


def test_a_damaged_event_fails_the_job(fails, few):
    writers.hepmc("a.hepmc3", few)
    Path("a.hepmc3").write_text(re.sub(r"(E 1012 .*?\n)P 5 .*?\n", r"\1", Path("a.hepmc3").read_text(), flags=re.S))
    assert "cannot parse the event at entry 12" in fails("run", "options/lund.py", "--input", "a.hepmc3", status=3)
    assert not Path("lund.root").exists()


def test_a_missing_library_is_named(monkeypatch):
    Path("a.parquet").write_bytes(b"PAR1")
    monkeypatch.delitem(sys.modules, parquet.__name__)
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(ConfigurationError, match=r"needs the Python package pyarrow, .*lundframe\[parquet\]"):
        foreign.contents_of("a.parquet", "")
