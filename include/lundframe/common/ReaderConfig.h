#pragma once

#include "lundframe/core/Jets.h"
#include "lundframe/framework/describe/Constraint.h"

namespace lundframe {

/// Where a file keeps its jets' constituents: the properties of JetReader.
struct ReaderConfig {
  /// One column for each collection of particles, with "" where a collection has none; or empty, if none has.
  using Columns = std::vector<std::string>;
  enum class Unit { GeV, MeV };
  enum class Neutrals { unknown, photon, neutral_hadron };

  Columns pt{}, eta{}, phi{}, px{}, py{}, pz{}, energy{}, mass{}, weight{};
  double assumed_mass = 0;
  Unit unit = Unit::GeV;

  Columns charge{}, pdg_id{}, is_photon{}, is_electron{}, is_muon{};
  std::vector<Neutrals> neutrals{};
  std::vector<int> photon_ids{22};
  double charge_unit = 1;

  std::string jet_index{}, counts{}, begin{}, end{}, particle_index{}, references{};
  Columns unique_id{};
  bool padded = false;
  double cone_radius = 0, radius = 0;

  std::string jet_pt{}, jet_px{}, jet_py{}, jet_raw_factor{}, jet_eta{}, jet_phi{};
  double closure_tolerance = 0.25;
  double pt_limit = 14000;
  bool calibrated = false, write_closure = false;

  template <class Schema> static void describe(Schema& s) {
    using C = ReaderConfig;
    s.property("pt", &C::pt, "The particles' pt, with eta and phi. Several collections have a list in each property.");
    s.property("eta", &C::eta, "Their pseudorapidity.");
    s.property("phi", &C::phi, "Their azimuth, in any range.");
    s.property("px", &C::px, "Their px, with py and pz, in place of pt, eta and phi.");
    s.property("py", &C::py, "Their py.");
    s.property("pz", &C::pz, "Their pz.");
    s.property("energy", &C::energy, "Their energy, kept as it is even below the momentum.");
    s.property("mass", &C::mass, "Their mass, in place of the energy; a negative one counts as 0.");
    s.property("weight", &C::weight, "A factor on each four-momentum, such as the PUPPI weight.");
    s.property("assumed_mass", &C::assumed_mass, between(0, 1e3, "GeV"),
               "The mass, where no column has it or the energy.");
    s.property("unit", &C::unit, oneOf({"GeV", "MeV"}), "The unit of the stored momenta of particles and jets.");

    s.property("charge", &C::charge, "Their charge. It decides first what a particle is.");
    s.property("pdg_id", &C::pdg_id, "Their PDG id, which also gives the charge if no column does.");
    s.property("is_photon", &C::is_photon, "A flag, in place of the id. Other neutral particles are hadrons.");
    s.property("is_electron", &C::is_electron, "A flag, in place of the id.");
    s.property("is_muon", &C::is_muon, "A flag, in place of the id.");
    s.property("neutrals", &C::neutrals, oneOf({"unknown", "photon", "neutral_hadron"}),
               "What a collection's neutral particles are, where no column says.");
    s.property("photon_ids", &C::photon_ids, atLeast(0), "The ids that mean a photon.");
    s.property("charge_unit", &C::charge_unit, above(0), "The stored charge of a proton.");

    s.property("jet_index", &C::jet_index,
               "Link: the jet of each particle or row of a link table; negative for none. With no link at all, nested "
               "columns hold an array for each jet, and flat ones hold one jet.");
    s.property("counts", &C::counts, "Link: each jet's number of particles, which follow one another.");
    s.property("begin", &C::begin, "Link: where each jet's particles begin.");
    s.property("end", &C::end, "Where they end, one past the last.");
    s.property("particle_index", &C::particle_index,
               "A list of particles' positions, to which jet_index, counts or begin and end then refer.");
    s.property("references", &C::references, "Link: each jet's TRefArray.");
    s.property("unique_id", &C::unique_id, "The particles' fUniqueID, for references.");
    s.property("padded", &C::padded, "Link: each jet has an equal share of the arrays, filled up with zeros.");
    s.property("cone_radius", &C::cone_radius, between(0, 100), "Link: the particles this near jet_eta and jet_phi.");
    s.property("radius", &C::radius, between(0, 100),
               "The radius with which the jets were found. With 0, a tagger estimates it from their constituents.");

    s.property("jet_pt", &C::jet_pt, "The stored jets' pt. It gives the number of jets, and checks the closure.");
    s.property("jet_px", &C::jet_px, "Their px, with jet_py, in place of jet_pt.");
    s.property("jet_py", &C::jet_py, "Their py.");
    s.property("jet_raw_factor", &C::jet_raw_factor, "The share of jet_pt that is calibration.");
    s.property("jet_eta", &C::jet_eta, "The stored jets' pseudorapidity, for cones.");
    s.property("jet_phi", &C::jet_phi, "Their azimuth, for cones.");
    s.property("closure_tolerance", &C::closure_tolerance, above(0),
               "A job fails if, for most jets, the summed pt is off the stored raw pt by more than this share.");
    s.property("pt_limit", &C::pt_limit, above(0, "GeV"),
               "A job fails if most jets are above this, as MeV read as GeV are.");
    s.property("calibrated", &C::calibrated, "Whether each jet's axis, which cuts and bins see, is scaled to jet_pt.");
    s.property("write_closure", &C::write_closure, "Whether to write each jet's closure.");
  }

  int collections() const { return static_cast<int>(std::max(pt.size(), px.size())); }

  static bool has(const Columns& columns, int collection) { return !columns.empty() && !columns[collection].empty(); }

  /// Throws a ConfigurationError unless the properties describe momenta and at most one link.
  void checkConsistency() const;
};

} // namespace lundframe
