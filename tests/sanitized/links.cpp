#include "links.h"

#include "fuzzing.h"
#include "lundframe/algorithms/JetReader.h"

#include <deque>
#include <numeric>
#include <variant>

namespace lundframe {
namespace {

using Numbers = std::vector<double>;

/// Random jets in a random layout: the reader's properties, and one event of each column that they name.
class StoredJets : Random {
public:
  explicit StoredJets(long seed) : Random(seed), sizes(1 + below(4)) {
    const Link link = static_cast<Link>(below(8));
    for (double& size : sizes) size = link == Link::padding ? 7 : below(20);
    Numbers owners, begin, end, axes;
    for (const double size : sizes) {
      begin.push_back(owners.size()), axes.push_back(axes.size());
      owners.insert(owners.end(), size, axes.back());
      end.push_back(owners.size());
    }
    Numbers rows(owners.size()), ids(owners.size());
    std::iota(rows.begin(), rows.end(), 0), std::iota(ids.begin(), ids.end(), 1);

    const bool nested = link == Link::nesting;
    const std::size_t first = nested || link == Link::padding || below(2) ? rows.size() : below(rows.size() + 1);
    const auto ofParticles = [&](const Numbers& all) {
      ReaderConfig::Columns names{store({all.begin(), all.begin() + first}, nested)};
      if (first < all.size()) names.push_back(store({all.begin() + first, all.end()}));
      return names;
    };
    config.pt = ofParticles(ids), config.eta = ofParticles(owners), config.phi = ofParticles(owners);
    if (below(2)) config.pdg_id = ofParticles(ids);
    config.jet_pt = store(end), config.calibrated = below(2), config.closure_tolerance = 1e9;
    if (below(4) == 0) config.closure_pt = store(end);
    if (below(2)) config.jet_raw_factor = store(axes);

    if (below(4) == 0) config.in_jets_indices = {store(rows)}, config.in_jets_counts = {store(sizes)};

    if (link == Link::jet_index) config.jet_index = store(owners);
    if (link == Link::counts || link == Link::table) config.counts = store(sizes);
    if (link == Link::ranges) config.begin = store(begin), config.end = store(end);
    if (link == Link::table || (link <= Link::ranges && below(2))) config.particle_index = store(rows);
    if (link == Link::references) config.references = store(ids, true), config.unique_id = ofParticles(ids);
    if (link == Link::references && below(2))
      config.subjet_references = {store(ids, true)}, config.subjet_unique_id = {store(Numbers(sizes.size(), 1000))};
    if (!config.particle_index.empty() && config.pt.size() == 1 && below(2))
      config.particle_collection = store(Numbers(rows.size(), 7)), config.collection_ids = {7};
    if (below(4) == 0) config.status = ofParticles(Numbers(rows.size(), 1));
    if (link == Link::cones) config.cone_radius = 0.5, config.jet_eta = store(axes), config.jet_phi = store(axes);
    else if (below(2)) config.jet_eta = store(axes), config.jet_phi = store(axes);
    config.padded = link == Link::padding;
  }

  Jets read() {
    const JetReader reader(config);
    const InputColumn start;
    std::deque<InputColumn> list;
    for (const std::string& name : reader.columns())
      std::visit([&](const auto& stored) { list.emplace_back(list.empty() ? start : list.back(), stored); },
                 columns_[std::stoi(name)]);
    return reader(list.back());
  }

  Numbers sizes;
  ReaderConfig config;
  bool damaged = false;

private:
  enum class Link { jet_index, counts, ranges, table, references, cones, padding, nesting };

  bool damage() {
    const bool now = isOdd();
    damaged |= now;
    return now;
  }

  /// Returns the column's name.
  std::string store(Numbers values, bool nested = false) {
    if (damage()) values.resize(below(values.size() + 3));
    for (double& value : values)
      if (damage()) value = below(2) ? oddNumber(value) : oneOf({-1.0, value + 1, -0x1p31, 0x1p31 - 1, 0x1p32});
    if (nested != damage()) columns_.emplace_back(divided(values));
    else columns_.emplace_back(values);
    return std::to_string(columns_.size() - 1);
  }

  std::vector<Numbers> divided(const Numbers& values) {
    std::vector<Numbers> arrays;
    auto next = values.begin();
    for (const double size : sizes) {
      const auto begin = next;
      next += std::min<std::ptrdiff_t>(damage() ? below(30) : size, values.end() - next);
      arrays.emplace_back(begin, next);
    }
    return arrays;
  }

  std::vector<std::variant<Numbers, std::vector<Numbers>>> columns_;
};

} // namespace

bool checkLinks(long seed) {
  StoredJets stored(seed);
  try {
    const Jets jets = stored.read();
    int row = 0, first = 0;
    for (const Jet& jet : jets) {
      require((jet.status == JetStatus::good) == (jet.size > 0), "the status does not fit the particles");
      require(jet.first == first, "the jets' particles do not follow one another");
      first += jet.size;
      requireFinite(std::array{jet.pt(), jet.momentum.mass()}, "a jet is not finite");
      if (stored.damaged) continue;
      require(jets.jets.size() == stored.sizes.size() && jet.size == stored.sizes[jet.index], "a jet is not as stored");
      for (const Particle& particle : jets.constituents(jet))
        require(particle.index == row++ && std::abs(particle.pt - row) < 1e-9, "a particle is not as stored");
    }
    return row > 0;
  } catch (const ConfigurationError& error) {
    require(stored.damaged, error.what());
    return false;
  }
}

} // namespace lundframe
