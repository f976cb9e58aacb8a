import pickle
import shutil
from pathlib import Path

import awkward as ak
import pytest
import uproot

import lundframe
from lundframe import ConfigurationError, installation
from lundframe.chain import reference
from lundframe.chain.component import Context, build_steps
from lundframe.chain.order import with_inputs

HEADER = """
namespace mine::inner {
/// Tries each type of property.
struct Probe {
  enum class Side { left, right };
  struct Config {
    bool on = true;
    unsigned count = 2;
    float scale = 0.5;
    std::string label = "none";
    Side side = Side::right;
    std::vector<double> edges{1, 2};
  };
  struct Result { ROOT::RVecD values; int size; };

  template <class Schema> static void describe(Schema& s) {
    s.property("on", &Config::on, "A flag.");
    s.property("count", &Config::count, lundframe::atLeast(1), "A count.");
    s.property("scale", &Config::scale, "A factor.");
    s.property("label", &Config::label, "A text.");
    s.property("side", &Config::side, lundframe::oneOf({"left", "right"}), "A choice.");
    s.property("edges", &Config::edges, lundframe::above(0), "A list.");
    s.output("values", &Result::values, "What it was given.");
    s.output("size", &Result::size, "The number of jets.");
    s.counter("jets", &Result::size, "jets seen");
  }

  explicit Probe(Config config) : c(config) {}
  Result operator()(const lundframe::Jets& jets, double number) const {
    return {{1. * c.on, 1. * c.count, c.scale, 1. * c.label.size(), 1. * int(c.side), c.edges.back(), number},
            jets.size()};
  }
  Config c;
};
}
"""


def loaded(header, text):
    header.write_text(text)
    return lundframe.load_algorithm(header)


@pytest.fixture(scope="module")
def probe(tmp_path_factory):
    return loaded(tmp_path_factory.mktemp("with space") / "Probe.h", HEADER)


def test_values_reach_cpp_and_outputs_come_back(run, probe):
    label = '"); abort(); //\\\n'
    events = run(
        probe(
            "Mine", lundframe.Jets("LundJet"), "run", on=False, count=7, scale=4, label=label, side="left", edges=(3, 9)
        ),
        threads=2,
    )
    assert events.Mine["values"][0].tolist() == [0, 7, 4, len(label), 0, 9, 21]
    assert events.Mine["size"].tolist() == ak.num(events.LundJet).tolist()
    assert lundframe.read_metadata("out.root").counts["Mine.jets"] == 1001


def test_defaults_and_help_come_from_cpp(probe):
    instance = probe("Mine")
    assert [getattr(instance, name) for name in probe.properties] == [True, 2, 0.5, "none", "right", [1, 2]]
    assert probe.__doc__.startswith("Tries each type of property.")


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"count": 0}, "count is 0, but must be at least 1"),
        ({"count": 2**32}, "count is 4294967296, but must be at least 0 and at most 4294967295"),
        ({"count": 1.5}, "count is 1.5, but must be a whole number"),
        ({"on": 1}, "on is 1, but must be True or False"),
        ({"edges": [1, -2]}, "edges holds -2, but must be above 0"),
        ({"side": "up"}, 'side is "up", but must be one of "left", "right"'),
    ],
)
def test_validation(probe, values, message):
    with pytest.raises(ConfigurationError) as raised:
        probe("Mine", **values)
    assert str(raised.value) == f'Probe "Mine": {message}'


def test_describe_takes_a_header(checkout):
    assert "| kt_min" in reference.describe(str(checkout / "examples" / "HardSplittings.h"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("struct Broken { int x = nothing; };", "Broken.h:1:25: error: use of undeclared identifier 'nothing'"),
        ("struct Other {};", "declares no class Broken"),
        (HEADER.replace("Probe", "Broken").replace("&Config::on", "&Config::off"), "no member named 'off'"),
        (
            HEADER.replace("Probe", "Broken").replace("double number) const", "double number)"),
            "call operator must be const",
        ),
    ],
)
def test_a_broken_header_gets_one_line(command, text, message):
    Path("Broken.h").write_text(text)
    [line] = command("describe", "Broken.h", status=2).stderr.splitlines()
    assert message in line


def test_no_warnings_follow_the_error(command, checkout):
    shutil.copy(checkout / "examples" / "own_algorithm.py", ".")
    Path("HardSplittings.h").write_text(
        (checkout / "examples" / "HardSplittings.h").read_text().replace("describe", "d")
    )
    [line] = command("run", "own_algorithm.py", status=2).stderr.splitlines()
    assert "no member named 'describe'" in line


ECHO = """
struct Echo {
  struct Config { bool nested = false; };
  template <class Schema> static void describe(Schema& s) {
    s.property("nested", &Config::nested, "Whether to have an output that cannot be written.");
    s.output("flat", [](const ROOT::RVecF& values) { return values; }, "Its input.");
    s.output("rows", [](const ROOT::RVecF&) { return std::vector<std::vector<float>>(); }, "Nothing.")
        .onlyWith("nested", s.config().nested);
  }
  explicit Echo(Config) {}
  ROOT::RVecF operator()(const ROOT::RVecF& values) const { return values; }
};
"""


@pytest.fixture(scope="module")
def echo(tmp_path_factory):
    return loaded(tmp_path_factory.mktemp("echo") / "Echo.h", ECHO)


def test_an_array_of_the_input_fits_an_rvec(run, echo):
    found = run(echo("Mine", "Jet_pt")).Mine.flat
    assert found.tolist() == uproot.open(f"{installation.SAMPLE}:Events/Jet_pt").array().tolist()


def test_an_output_that_cannot_be_written_is_refused_before_the_loop(run, echo):
    with pytest.raises(ConfigurationError, match=r'^the branch "Mine_rows" is a vector<vector<float> ?>, which'):
        run(echo("Mine", "Jet_pt", nested=True))
    assert run(echo("Mine", "Jet_pt", nested=True), drop="Mine_rows").Mine.fields == ["flat"]


CALIBRATION = """
struct Calibration {
  struct Config { std::string table; };
  template <class Schema> static void describe(Schema& s) { s.property("table", &Config::table, "A file."); }
  explicit Calibration(const Config&) {}
  lundframe::Jets operator()(const lundframe::Jets& jets) const { return jets; }
};
"""


def test_a_models_chain_is_the_same_where_a_file_is_a_copy():
    Path("Calibration.h").write_text(CALIBRATION)
    (table := Path("table.txt").absolute()).write_text("1")
    calibrated = lundframe.load_algorithm("Calibration.h")("Calibrated", "jets", table=table)
    lund = lundframe.LundDeclusterer("Lund", calibrated)
    pickled = pickle.dumps(lund)
    _, [first] = build_steps(with_inputs([lund]), Context(frozenset()))[-1]
    table.unlink()
    for content, difference in {None: "", "2": "table.content"}.items():
        if content:
            table.write_text(content)
        steps = build_steps(with_inputs([lund if content else pickle.loads(pickled)]), Context(frozenset()))
        found = str(steps[-1][1][0].cpp.lineage.preprocessing.differenceFrom(first.cpp.lineage.preprocessing))
        assert difference in found
        assert bool(found) == bool(difference)


SECOND_JET = """
struct SecondJet {
  struct Config {};
  template <class Schema> static void describe(Schema& s) { s.input("jets", "The jets to choose from."); }
  explicit SecondJet(Config) {}
  lundframe::Jets operator()(const lundframe::Jets& jets) const {
    lundframe::Jets kept;
    if (jets.size() < 2) return kept;
    for (const lundframe::Particle& particle : jets.constituents(jets.jets[1])) kept.particles.push_back(particle);
    kept.closeJet(jets.jets[1]);
    return kept;
  }
};
"""


def test_emissions_are_read_under_the_jets_that_an_algorithm_has_kept(run, lund):
    Path("SecondJet.h").write_text(SECOND_JET)
    second = lundframe.load_algorithm("SecondJet.h")("Second", *lund.inputs)
    events = run(lund, lundframe.LundDeclusterer("Own", second))
    assert events.Second["index"].tolist() == [[1] if len(jets) > 1 else [] for jets in events.LundJet.pt.tolist()]
    assert events.Own.kt.tolist() == events.Lund.kt[:, 1:2].tolist()
