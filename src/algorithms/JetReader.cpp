#include "lundframe/algorithms/JetReader.h"

#include "lundframe/core/Links.h"

namespace lundframe {

/// One entry of the columns that are not the particles' own. Null where the reader has none.
struct JetColumns {
  const InputColumn *jet_index{}, *counts{}, *begin{}, *end{}, *particle_index{}, *references{};
  const InputColumn *pt{}, *px{}, *py{}, *raw_factor{}, *eta{}, *phi{};
  const InputColumn* first_of_particles{};
  bool same_nesting = true; ///< Whether all of the particles' columns are divided alike.
};

/// Where one of the reader's columns goes: into a collection of particles, or else to the jets.
struct ColumnTarget {
  int collection;
  Column ParticleTable::* ofParticles;
  const InputColumn* JetColumns::* ofJets;
};

namespace {

constexpr std::pair<ReaderConfig::Columns ReaderConfig::*, Column ParticleTable::*> particleRoles[] = {
    {&ReaderConfig::pt, &ParticleTable::pt},
    {&ReaderConfig::eta, &ParticleTable::eta},
    {&ReaderConfig::phi, &ParticleTable::phi},
    {&ReaderConfig::px, &ParticleTable::px},
    {&ReaderConfig::py, &ParticleTable::py},
    {&ReaderConfig::pz, &ParticleTable::pz},
    {&ReaderConfig::energy, &ParticleTable::energy},
    {&ReaderConfig::mass, &ParticleTable::mass},
    {&ReaderConfig::weight, &ParticleTable::weight},
    {&ReaderConfig::charge, &ParticleTable::charge},
    {&ReaderConfig::pdg_id, &ParticleTable::id},
    {&ReaderConfig::is_photon, &ParticleTable::is_photon},
    {&ReaderConfig::is_electron, &ParticleTable::is_electron},
    {&ReaderConfig::is_muon, &ParticleTable::is_muon},
    {&ReaderConfig::unique_id, &ParticleTable::unique_id}};

constexpr std::pair<std::string ReaderConfig::*, const InputColumn * JetColumns::*> jetRoles[] = {
    {&ReaderConfig::jet_index, &JetColumns::jet_index},
    {&ReaderConfig::counts, &JetColumns::counts},
    {&ReaderConfig::begin, &JetColumns::begin},
    {&ReaderConfig::end, &JetColumns::end},
    {&ReaderConfig::particle_index, &JetColumns::particle_index},
    {&ReaderConfig::references, &JetColumns::references},
    {&ReaderConfig::jet_pt, &JetColumns::pt},
    {&ReaderConfig::jet_px, &JetColumns::px},
    {&ReaderConfig::jet_py, &JetColumns::py},
    {&ReaderConfig::jet_raw_factor, &JetColumns::raw_factor},
    {&ReaderConfig::jet_eta, &JetColumns::eta},
    {&ReaderConfig::jet_phi, &JetColumns::phi}};

Links linkByShape(Span<const ParticleTable> tables, const JetColumns& stored, int rows) {
  if (!stored.first_of_particles->nested) return Links::fromCounts({rows}, rows);
  if (tables.size() > 1) throw ConfigurationError("nested columns can hold only one collection of particles");
  return Links::fromCounts(stored.first_of_particles->counts, stored.same_nesting ? rows : -1);
}

Links link(const ReaderConfig& config, Span<const ParticleTable> tables, const JetColumns& stored) {
  const InputColumn* const jetColumn = stored.pt ? stored.pt : stored.px;
  const int jets = jetColumn ? jetColumn->values.size() : -1;
  if (config.cone_radius > 0)
    return Links::fromCones(stored.eta->values, stored.phi->values, config.cone_radius, tables);
  if (config.padded) return Links::fromPadding(tables[0], jetColumn ? jets : 1);
  if (stored.references) {
    Links links = Links::fromCounts(stored.references->counts, stored.references->values.size());
    links.followIndices(stored.references->values.integers());
    links.followUniqueIds(tables);
    return links;
  }

  const int rows = stored.particle_index ? stored.particle_index->values.size() : totalSize(tables);
  Links links = stored.jet_index ? Links::fromJetIndices(stored.jet_index->values.integers(), jets)
                : stored.counts  ? Links::fromCounts(stored.counts->values.integers(), rows)
                : stored.begin ? Links::fromRanges(stored.begin->values.integers(), stored.end->values.integers(), rows)
                               : linkByShape(tables, stored, rows);
  if (stored.particle_index) links.followIndices(stored.particle_index->values.integers());
  return links;
}

void compareWithStored(Jet& jet, const ReaderConfig& config, const JetColumns& stored, double unit) {
  const auto value = [&](const InputColumn* column) {
    return column && jet.index < column->values.size() ? column->values[jet.index] : 0;
  };
  const double calibrated = stored.pt ? value(stored.pt) : std::hypot(value(stored.px), value(stored.py));
  const double raw = calibrated * (1 - value(stored.raw_factor)) * unit, pt = jet.pt();
  jet.stored_pt = raw > 0 && raw < unlimited ? raw : 0;
  if (config.calibrated && jet.stored_pt > 0 && pt > 0) jet.axis = jet.momentum * (calibrated * unit / pt);
  if (pt > config.pt_limit) jet.closure = Closure::above_limit;
  else if (jet.size > 0 && jet.stored_pt > 0 && std::abs(pt / jet.stored_pt - 1) > config.closure_tolerance)
    jet.closure = pt > jet.stored_pt ? Closure::high : Closure::low;
}

template <class Rows, class Row, class Value> int countEqual(const Rows& rows, Value Row::* member, Value value) {
  int count = 0;
  for (const Row& row : rows) count += row.*member == value;
  return count;
}

} // namespace

/// The reader's columns, and what each is for.
class JetReader::Bindings {
public:
  explicit Bindings(const Config& chosen) : config(chosen) {
    config.checkConsistency();
    for (int collection = 0; collection < config.collections(); ++collection) {
      for (const auto& [names, member] : particleRoles)
        if (Config::has(config.*names, collection)) add((config.*names)[collection], {collection, member, nullptr});
      ParticleTable& table = tables.emplace_back();
      table.assumed_mass = config.assumed_mass;
      table.unit = config.unit == Config::Unit::MeV ? 1e-3 : 1;
      table.charge_unit = config.charge_unit;
      table.photon_ids = {config.photon_ids.data(), static_cast<int>(config.photon_ids.size())};
      constexpr Kind kinds[] = {Kind::unknown, Kind::photon, Kind::neutral_hadron};
      if (!config.neutrals.empty()) table.neutral_kind = kinds[static_cast<int>(config.neutrals[collection])];
    }
    for (const auto& [name, member] : jetRoles)
      if (!(config.*name).empty()) add(config.*name, {0, nullptr, member});
  }

  /// Points `filled`, a copy of `tables`, to one entry's particles, and returns the entry's other columns.
  JetColumns bind(const InputColumn* column, std::vector<ParticleTable>& filled) const {
    JetColumns stored;
    for (std::size_t i = targets_.size(); i-- > 0; column = column->previous) {
      while (!column->values) column = column->previous;
      const ColumnTarget& target = targets_[i];
      if (target.ofJets) {
        stored.*target.ofJets = column;
        continue;
      }
      filled[target.collection].*target.ofParticles = column->values;
      if (stored.first_of_particles && stored.first_of_particles->counts != column->counts) stored.same_nesting = false;
      stored.first_of_particles = column;
    }
    return stored;
  }

  const Config config;
  std::vector<std::string> columns;
  std::vector<ParticleTable> tables;

private:
  void add(const std::string& column, ColumnTarget target) {
    columns.push_back(column);
    targets_.push_back(target);
  }

  std::vector<ColumnTarget> targets_;
};

JetReader::JetReader(const Config& config, Validated) : bindings_(std::make_shared<Bindings>(config)) {}

JetReader::~JetReader() = default;

const std::vector<std::string>& JetReader::columns() const { return bindings_->columns; }

void JetReader::connect(Lineage& lineage) const {
  const Config& config = bindings_->config;
  lineage.radius = config.cone_radius > 0 ? config.cone_radius : config.radius;
  for (int i = 0; i < config.collections(); ++i) {
    const bool charges = Config::has(config.charge, i);
    const bool kinds = Config::has(config.pdg_id, i) || bindings_->tables[i].neutral_kind != Kind::unknown ||
                       (charges && Config::has(config.is_photon, i));
    const auto known = kinds ? Identification::kinds : charges ? Identification::charges : Identification::none;
    lineage.identification = std::min(lineage.identification, known);
  }
}

Jets JetReader::operator()(const InputColumn& last) const {
  std::vector<ParticleTable> tables = bindings_->tables;
  const JetColumns stored = bindings_->bind(&last, tables);
  const Span<const ParticleTable> particles(tables.data(), static_cast<int>(tables.size()));
  Jets jets = collectJets(particles, link(bindings_->config, particles, stored));
  for (Jet& jet : jets.jets) compareWithStored(jet, bindings_->config, stored, tables[0].unit);
  return jets;
}

void JetReader::review(const Counts& counts) const {
  const Config& config = bindings_->config;
  const auto refuseIfMost = [](double failing, double all, const std::string& what) {
    if (failing > all / 2)
      throw ConfigurationError(std::to_string(std::llround(failing)) + " of " + std::to_string(std::llround(all)) +
                               " jets " + what);
  };
  const double jets = counts.at("jets");
  const double filled = jets - counts.at("empty") - counts.at("not_finite") - counts.at("broken_link");
  refuseIfMost(counts.at("broken_link"), jets,
               "link to particles that are not there: the links belong to another collection, or it was not saved");
  refuseIfMost(counts.at("not_finite"), jets, "have momenta that are not finite: check the columns");
  if (filled == 0) refuseIfMost(jets, jets, "have no constituents: check the links and the weights");
  if (jets == 0 && counts.at("stray_links") > 0)
    throw ConfigurationError("every link leads to a jet that is not stored: check jet_index and jet_pt");
  refuseIfMost(counts.at("above_pt_limit"), filled,
               "are above " + toText(config.pt_limit) +
                   " GeV: if the file is in MeV, set unit; otherwise raise pt_limit");
  const double high = counts.at("closure_high"), low = counts.at("closure_low");
  refuseIfMost(
      high + low, filled,
      std::string("fail the closure: their constituents sum to ") +
          (high > low ? "more than the stored pt. Weights such as PUPPI's may be missing"
                      : "less than the stored pt. Weights may be applied that the jets did not have") +
          ", or the links or units are wrong. If the stored jets are calibrated, raise closure_tolerance from " +
          toText(config.closure_tolerance));
}

Array<float> JetReader::closures(const Jets& jets) {
  return tabulate<float>(jets, [](const Jet& jet) { return jet.stored_pt > 0 ? jet.pt() / jet.stored_pt : 0; });
}

int JetReader::count(const Jets& jets, Kind kind) { return countEqual(jets.particles, &Particle::kind, kind); }
int JetReader::count(const Jets& jets, JetStatus status) { return countEqual(jets, &Jet::status, status); }
int JetReader::count(const Jets& jets, Closure closure) { return countEqual(jets, &Jet::closure, closure); }

} // namespace lundframe
