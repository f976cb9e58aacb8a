#pragma once

#include "lundframe/core/jetChecks.h"
#include "lundframe/framework/describe/Constraint.h"

namespace lundframe {

/// The properties of JetReader, which say where a file keeps its jets' constituents.
struct ReaderConfig {
  /// One column for each collection of particles, with "" where a collection has none. It is empty if none has one.
  using Columns = std::vector<std::string>;
  enum class Unit { GeV, MeV };
  enum class Neutrals { unknown, photon, neutral_hadron };

  Columns pt{}, eta{}, phi{}, px{}, py{}, pz{}, p{}, q_over_p{}, theta{}, energy{}, mass{}, weight{};
  double assumed_mass = 0;
  Unit unit = Unit::GeV;

  Columns charge{}, pdg_id{}, is_photon{}, is_electron{}, is_muon{};
  std::vector<Neutrals> neutrals{};
  std::vector<int> photon_ids{22};
  double charge_unit = 1;
  int assumed_charge = 0;

  Columns status{}, is_pileup{};

  std::string jet_index{}, counts{}, begin{}, end{}, particle_index{}, references{};
  std::string particle_collection{};
  std::vector<double> collection_ids{};
  Columns unique_id{};
  std::vector<std::string> subjet_references{}, subjet_unique_id{};
  bool padded = false;
  double cone_radius = 0, radius = 0;

  std::string jet_pt{}, jet_px{}, jet_py{}, jet_pz{}, jet_raw_factor{}, jet_eta{}, jet_phi{}, closure_pt{};
  bool calibrated = false, write_closure = false;

  double closure_tolerance = 0.25;
  std::vector<double> closure_range{};
  double calibration_limit = 10;
  double axis_tolerance = 0.4, width_limit = 0.9;
  double pt_limit = 14000, pt_floor = 1;
  bool needs_photons = false;
  std::vector<std::string> in_jets_indices{}, in_jets_counts{};

  template <class Schema> static void describe(Schema& s) {
    describeParticles(s);
    describeLinks(s);
    describeStoredJets(s);
    describeChecks(s);
  }

  int collections() const { return static_cast<int>(std::max({pt.size(), px.size(), p.size(), q_over_p.size()})); }

  static bool has(const Columns& columns, int collection) { return !columns.empty() && !columns[collection].empty(); }

  JetLimits limits() const;

  /// Throws a ConfigurationError unless the properties describe momenta and at most one link.
  void checkConsistency() const;

private:
  using C = ReaderConfig;

  template <class Schema> static void describeParticles(Schema& s) {
    s.property("pt", &C::pt,
               "The particles' pt, with eta and phi. For several collections, give a list in each property.");
    s.property("eta", &C::eta, "The particles' pseudorapidity.");
    s.property("phi", &C::phi, "The particles' azimuth, in any range.");
    s.property("px", &C::px, "The particles' px, with py and pz, in place of pt, eta and phi.");
    s.property("py", &C::py, "The particles' py.");
    s.property("pz", &C::pz, "The particles' pz.");
    s.property("p", &C::p,
               "The particles' |p| = pt cosh η, in place of pt. For massless particles, give their energy.");
    s.property("q_over_p", &C::q_over_p, "The tracks' charge over |p|, in place of pt and charge.");
    s.property("theta", &C::theta, "The particles' polar angle, in place of η = −ln tan(θ / 2).");
    s.property("energy", &C::energy, "The particles' energy. It is kept even where E < |p|.");
    s.property("mass", &C::mass, "The particles' mass, in place of the energy. A negative mass counts as 0.");
    s.property("weight", &C::weight, "A factor on each four-momentum, such as the PUPPI weight.");
    s.property("assumed_mass", &C::assumed_mass, between(0, 1e3, "GeV"),
               "The particles' mass, where no column has the mass or the energy.");
    s.property("unit", &C::unit, oneOf({"GeV", "MeV"}), "The unit of the stored momenta of particles and jets.")
        .leavesResultsAlone();

    s.property("charge", &C::charge, "The particles' charge. It comes before the id in deciding a particle's kind.");
    s.property("pdg_id", &C::pdg_id, "The particles' PDG id, which also gives the charge if no column does.");
    s.property("is_photon", &C::is_photon,
               "A flag for photons, in place of the id. Other neutral particles are hadrons.");
    s.property("is_electron", &C::is_electron, "A flag for electrons, in place of the id.");
    s.property("is_muon", &C::is_muon, "A flag for muons, in place of the id.");
    s.property("neutrals", &C::neutrals, oneOf({"unknown", "photon", "neutral_hadron"}),
               "The kind of each collection's neutral particles, where no column gives it.");
    s.property("photon_ids", &C::photon_ids, atLeast(0), "The ids that mean a photon.");
    s.property("charge_unit", &C::charge_unit, above(0), "The stored charge of a proton.").leavesResultsAlone();
    s.property("assumed_charge", &C::assumed_charge, between(-1, 1),
               "The particles' charge, where no column gives it. With 1, tracks of unknown sign count as charged.");

    s.property("status", &C::status,
               "The generator's status. Only particles with status 1, the final state, are read.");
    s.property("is_pileup", &C::is_pileup, "A flag for generated particles from pile-up, which are not read.");
  }

  template <class Schema> static void describeLinks(Schema& s) {
    s.property("jet_index", &C::jet_index,
               "Link: the jet of each particle, or of each row of a link table; negative for none. With no link at "
               "all, nested columns hold an array per jet, and flat columns hold one jet.");
    s.property("counts", &C::counts,
               "Link: the number of particles per jet. The jets' particles follow one another, or each jet starts at "
               "its begin, or at the start of its own array.");
    s.property("begin", &C::begin, "Link: the position of each jet's first particle, with end or counts.");
    s.property("end", &C::end, "The position after each jet's last particle, with begin.");
    s.property("particle_index", &C::particle_index,
               "A list of particles' positions, to which jet_index, counts or begin then refer. With none of those, it "
               "is the link, and holds an array per jet.");
    s.property("particle_collection", &C::particle_collection,
               "The id of the collection to which each position in particle_index refers.")
        .leavesResultsAlone();
    s.property("collection_ids", &C::collection_ids, "The id of each collection of particles, for particle_collection.")
        .leavesResultsAlone();
    s.property("references", &C::references, "Link: each jet's TRefArray.");
    s.property("unique_id", &C::unique_id, "The particles' fUniqueID, for references.");
    s.property("subjet_references", &C::subjet_references,
               "For jets that are made of other jets: the TRefArrays of each collection of those.");
    s.property("subjet_unique_id", &C::subjet_unique_id, "The fUniqueID of those collections, for subjet_references.");
    s.property("padded", &C::padded,
               "Link: each jet has its own array, or an equal share of flat ones, filled up with 0, NaN or a number "
               "such as -999.");
    s.property("cone_radius", &C::cone_radius, between(0, 100),
               "Link: each jet has the particles within this ΔR of jet_eta and jet_phi.");
    s.property("radius", &C::radius, between(0, 100),
               "The radius with which the jets were found. With 0, a tagger estimates it from their constituents.");
  }

  template <class Schema> static void describeStoredJets(Schema& s) {
    s.property("jet_pt", &C::jet_pt, "The stored jets' pt. It gives the number of jets, and checks the closure.");
    s.property("jet_px", &C::jet_px, "The stored jets' px, with jet_py, in place of jet_pt and jet_phi.");
    s.property("jet_py", &C::jet_py, "The stored jets' py.");
    s.property("jet_pz", &C::jet_pz, "The stored jets' pz, in place of jet_eta. It checks the axis.")
        .leavesResultsAlone();
    s.property("jet_raw_factor", &C::jet_raw_factor,
               "The calibration in jet_pt: raw pt = jet_pt (1 - jet_raw_factor).");
    s.property("closure_pt", &C::closure_pt,
               "The pt that checks the closure in place of jet_pt, which may then have another calibration. If "
               "jet_raw_factor is set, it refers to this pt.")
        .leavesResultsAlone();
    const auto ofAxis = [&](const char* name, std::string C::* member, const char* doc) {
      auto& property = s.property(name, member, doc);
      if (s.config().cone_radius == 0) property.leavesResultsAlone();
    };
    ofAxis("jet_eta", &C::jet_eta, "The stored jets' pseudorapidity. It checks the axis, or is the centre of a cone.");
    ofAxis("jet_phi", &C::jet_phi, "The stored jets' azimuth. It checks the axis, or is the centre of a cone.");
    s.property("calibrated", &C::calibrated,
               "Whether each jet's axis is scaled to jet_pt. Cuts, bins and models then see the calibrated pt.");
    s.property("write_closure", &C::write_closure, "Whether to write each jet's closure.").leavesResultsAlone();
  }

  template <class Schema> static void describeChecks(Schema& s) {
    const auto check = [&](auto&&... declaration) { s.property(declaration...).leavesResultsAlone(); };
    check("closure_tolerance", &C::closure_tolerance, above(0),
          "A file is refused if most jets have |closure - 1| above this, where closure = summed pt / stored raw pt.");
    check("closure_range", &C::closure_range, atLeast(0),
          "A jet with a closure outside [low, high] is marked. The default is 1 ± (1.5 closure_tolerance + 0.03), "
          "with no lower limit if closure_tolerance is above 0.25.");
    check("calibration_limit", &C::calibration_limit, above(1),
          "With closure_pt: a file is refused if, for most jets, jet_pt is further than this factor from both that pt "
          "and the raw one, or has another length.");
    check("axis_tolerance", &C::axis_tolerance, above(0),
          "A jet is marked if its summed constituents are further than this ΔR from the stored axis.");
    check("width_limit", &C::width_limit, above(0),
          "A jet is marked if the pt-weighted RMS of its constituents' ΔR from their centre is above this, unless the "
          "stored pt confirms it.");
    check("pt_limit", &C::pt_limit, above(0, "GeV"),
          "A jet above this pt is marked. MeV that are read as GeV give such jets.");
    check("pt_floor", &C::pt_floor, atLeast(0, "GeV"),
          "With the unit MeV, a jet of n constituents is marked if its pt is below this times n / 7, a factor that is "
          "kept between 1 and 14. GeV that are read as MeV give such jets.");
    check("needs_photons", &C::needs_photons,
          "Whether a file is refused if pdg_id calls none of its neutral particles a photon.");
    check("in_jets_indices", &C::in_jets_indices,
          "For whole events: columns with the positions of the stored jets' particles. A file is refused if it has no "
          "others.");
    check("in_jets_counts", &C::in_jets_counts,
          "Like in_jets_indices, but with the stored jets' numbers of particles.");
  }
};

} // namespace lundframe
