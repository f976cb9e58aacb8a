#include "lundframe/algorithms/JetReader.h"

#include "reading.h"

namespace lundframe {

/// Says where one of the reader's columns goes. Exactly one of the pointers is set.
struct ColumnTarget {
  int collection;
  Column ParticleTable::* ofParticles;
  const InputColumn* JetColumns::* ofJets;
  std::vector<const InputColumn*> JetColumns::* ofList = nullptr;
};

namespace {

constexpr std::pair<ReaderConfig::Columns ReaderConfig::*, Column ParticleTable::*> particleRoles[] = {
    {&ReaderConfig::pt, &ParticleTable::pt},
    {&ReaderConfig::eta, &ParticleTable::eta},
    {&ReaderConfig::phi, &ParticleTable::phi},
    {&ReaderConfig::px, &ParticleTable::px},
    {&ReaderConfig::py, &ParticleTable::py},
    {&ReaderConfig::pz, &ParticleTable::pz},
    {&ReaderConfig::p, &ParticleTable::p},
    {&ReaderConfig::q_over_p, &ParticleTable::q_over_p},
    {&ReaderConfig::theta, &ParticleTable::theta},
    {&ReaderConfig::energy, &ParticleTable::energy},
    {&ReaderConfig::mass, &ParticleTable::mass},
    {&ReaderConfig::weight, &ParticleTable::weight},
    {&ReaderConfig::charge, &ParticleTable::charge},
    {&ReaderConfig::pdg_id, &ParticleTable::id},
    {&ReaderConfig::is_photon, &ParticleTable::is_photon},
    {&ReaderConfig::is_electron, &ParticleTable::is_electron},
    {&ReaderConfig::is_muon, &ParticleTable::is_muon},
    {&ReaderConfig::status, &ParticleTable::status},
    {&ReaderConfig::is_pileup, &ParticleTable::is_pileup},
    {&ReaderConfig::unique_id, &ParticleTable::unique_id}};

constexpr std::pair<std::string ReaderConfig::*, const InputColumn * JetColumns::*> jetRoles[] = {
    {&ReaderConfig::jet_index, &JetColumns::jet_index},
    {&ReaderConfig::counts, &JetColumns::counts},
    {&ReaderConfig::begin, &JetColumns::begin},
    {&ReaderConfig::end, &JetColumns::end},
    {&ReaderConfig::particle_index, &JetColumns::particle_index},
    {&ReaderConfig::particle_collection, &JetColumns::particle_collection},
    {&ReaderConfig::closure_pt, &JetColumns::closure_pt},
    {&ReaderConfig::references, &JetColumns::references},
    {&ReaderConfig::jet_pt, &JetColumns::pt},
    {&ReaderConfig::jet_px, &JetColumns::px},
    {&ReaderConfig::jet_py, &JetColumns::py},
    {&ReaderConfig::jet_pz, &JetColumns::pz},
    {&ReaderConfig::jet_raw_factor, &JetColumns::raw_factor},
    {&ReaderConfig::jet_eta, &JetColumns::eta},
    {&ReaderConfig::jet_phi, &JetColumns::phi}};

constexpr std::pair<std::vector<std::string> ReaderConfig::*, std::vector<const InputColumn*> JetColumns::*>
    listRoles[] = {{&ReaderConfig::in_jets_indices, &JetColumns::in_jets_indices},
                   {&ReaderConfig::in_jets_counts, &JetColumns::in_jets_counts},
                   {&ReaderConfig::subjet_references, &JetColumns::subjet_references},
                   {&ReaderConfig::subjet_unique_id, &JetColumns::subjet_unique_id}};

template <class Rows, class Row, class Value> int countEqual(const Rows& rows, Value Row::* member, Value value) {
  int count = 0;
  for (const Row& row : rows) count += row.*member == value;
  return count;
}

} // namespace

/// The names of the reader's columns, and the role of each.
class JetReader::Bindings {
public:
  explicit Bindings(const Config& chosen) : config(chosen) {
    config.checkConsistency();
    limits = config.limits();
    for (int collection = 0; collection < config.collections(); ++collection) {
      for (const auto& [names, member] : particleRoles)
        if (Config::has(config.*names, collection)) add((config.*names)[collection], {collection, member, nullptr});
      ParticleTable& table = tables.emplace_back();
      table.assumed_mass = config.assumed_mass;
      table.unit = config.unit == Config::Unit::MeV ? 1e-3 : 1;
      table.charge_unit = config.charge_unit;
      table.assumed_charge = config.assumed_charge;
      table.photon_ids = config.photon_ids;
      constexpr Kind kinds[] = {Kind::unknown, Kind::photon, Kind::neutral_hadron};
      if (!config.neutrals.empty()) table.neutral_kind = kinds[static_cast<int>(config.neutrals[collection])];
    }
    for (const auto& [name, member] : jetRoles)
      if (!(config.*name).empty()) add(config.*name, {0, nullptr, member});
    for (const auto& [names, member] : listRoles)
      for (const std::string& name : config.*names) add(name, {0, nullptr, nullptr, member});
  }

  /// Points `filled`, a copy of `tables`, to one event's particles, and returns the event's other columns.
  JetColumns bind(const InputColumn* column, Buffer<ParticleTable>& filled) const {
    JetColumns stored;
    for (std::size_t i = targets_.size(); i-- > 0; column = column->previous) {
      while (!column->values) column = column->previous;
      const ColumnTarget& target = targets_[i];
      if (target.ofJets) stored.*target.ofJets = column;
      if (target.ofList) (stored.*target.ofList).push_back(column);
      if (!target.ofParticles) continue;
      filled[target.collection].*target.ofParticles = column->values;
      if (stored.first_of_particles && stored.first_of_particles->counts != column->counts) stored.same_nesting = false;
      stored.first_of_particles = column;
    }
    return stored;
  }

  const Config config;
  JetLimits limits{};
  std::vector<std::string> columns;
  Buffer<ParticleTable> tables;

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
  lineage.is_calibrated = config.calibrated;
  lineage.radius = config.cone_radius > 0 ? config.cone_radius : config.radius;
  for (int i = 0; i < config.collections(); ++i) {
    const bool charges = Config::has(config.charge, i) || Config::has(config.q_over_p, i) || config.assumed_charge != 0;
    const bool kinds = Config::has(config.pdg_id, i) || bindings_->tables[i].neutral_kind != Kind::unknown ||
                       (charges && Config::has(config.is_photon, i));
    const auto known = kinds ? Identification::kinds : charges ? Identification::charges : Identification::none;
    lineage.identification = std::min(lineage.identification, known);
    lineage.is_weighted |= Config::has(config.weight, i);
  }
}

Jets JetReader::operator()(const InputColumn& last) const {
  Buffer<ParticleTable> tables = bindings_->tables;
  const JetColumns stored = bindings_->bind(&last, tables);
  const Span<const ParticleTable> particles = tables;
  Links links = linkParticles(bindings_->config, particles, stored);
  links.dropUnselected(particles);
  Jets jets = collectJets(particles, links);
  checkJets(jets, bindings_->config, bindings_->limits, stored, tables[0].unit);
  jets.counts.has_only_jet_particles = hasOnlyJetParticles(totalSize(particles), stored);
  return jets;
}

void JetReader::reviewFile(const Counts& counts) const { reviewReading(bindings_->config, counts); }

Array<float> JetReader::closures(const Jets& jets) {
  return tabulate<float>(jets, [](const Jet& jet) { return jet.closure; });
}

int JetReader::count(const Jets& jets, Kind kind) { return countEqual(jets.particles, &Particle::kind, kind); }
int JetReader::count(const Jets& jets, JetStatus status) { return countEqual(jets, &Jet::status, status); }

} // namespace lundframe
