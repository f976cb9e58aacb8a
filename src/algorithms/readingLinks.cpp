#include "reading.h"

#include <utility>

namespace lundframe {
namespace {

std::vector<int> endsOfRanges(const std::vector<int>& begin, const JetColumns& stored) {
  if (stored.end) return stored.end->values.integers();
  std::vector<int> end = stored.counts->values.integers();
  for (std::size_t jet = 0; jet < std::min(begin.size(), end.size()); ++jet)
    end[jet] =
        static_cast<int>(std::clamp<long long>(1LL * begin[jet] + end[jet], -2, std::numeric_limits<int>::max()));
  return end;
}

/// Divides `rows` rows among the jets. They are the rows of `indices` if there is such a list, and else the particles.
Links divide(const ReaderConfig& config, const JetColumns& stored, const InputColumn* indices, int rows) {
  const int jets = stored.jetCount();
  if (stored.jet_index) return Links::fromJetIndices(stored.jet_index->values.integers(), jets);
  if (stored.begin) {
    const std::vector<int> begin = stored.begin->values.integers();
    return Links::fromRanges(begin, endsOfRanges(begin, stored), rows);
  }
  const InputColumn& listed = indices ? *indices : *stored.first_of_particles;
  if (!listed.nested && !stored.references) {
    if (config.padded) return Links::fromEqualShares(jets < 0 ? 1 : jets, rows);
    return Links::fromCounts(stored.counts ? stored.counts->values.integers() : std::vector{rows}, rows);
  }
  if (!indices && config.collections() > 1)
    throw ConfigurationError("nested columns can hold only one collection of particles");
  if (!indices && !stored.same_nesting) rows = -1; // which breaks every jet that has particles
  return stored.counts ? Links::fromPartlyUsedArrays(listed.counts, stored.counts->values.integers(), rows)
                       : Links::fromCounts(listed.counts, rows);
}

/// Counts the links that belong to nothing. Lengths that disagree show that jets or particles were removed from some of
/// the columns only.
int linksLeftOver(const ReaderConfig& config, const JetColumns& stored, const Links& links, int rows) {
  int stray = 0;
  if (stored.jet_index) stray += std::abs(stored.jet_index->values.size() - rows);
  if (stored.begin)
    stray += std::max((stored.end ? stored.end : stored.counts)->values.size() - stored.begin->values.size(), 0);
  else if (stored.counts && stored.particle_index && !stored.particle_index->nested)
    stray += std::max(rows - static_cast<int>(links.rows.size()), 0);
  if (const int jets = stored.jetCount(); jets >= 0 && !isUndivided(config, stored))
    stray += std::max(static_cast<int>(links.ends.size()) - jets, 0);
  return stray;
}

void followReferences(Links& links, Span<const ParticleTable> tables, const JetColumns& stored) {
  std::vector<Subjets> subjets;
  for (const InputColumn* references : stored.subjet_references)
    subjets.push_back({stored.subjet_unique_id[subjets.size()]->values, &references->counts, references->values});
  if (!subjets.empty()) links.followSubjets(subjets);
  links.followUniqueIds(tables);
}

} // namespace

bool isUndivided(const ReaderConfig& config, const JetColumns& stored) {
  const InputColumn& listed = stored.particle_index ? *stored.particle_index : *stored.first_of_particles;
  return !stored.jet_index && !stored.counts && !stored.begin && !stored.references && !config.padded &&
         config.cone_radius == 0 && !listed.nested;
}

Links linkParticles(const ReaderConfig& config, Span<const ParticleTable> tables, const JetColumns& stored) {
  if (config.cone_radius > 0)
    return Links::fromCones(stored.eta->values, stored.phi->values, config.cone_radius, tables);

  const InputColumn* const indices = stored.references ? stored.references : stored.particle_index;
  const int rows = indices ? indices->values.size() : totalSize(tables);
  Links links = divide(config, stored, indices, rows);
  if (config.padded) links.dropPadding(tables[0], stored.jetCount());
  links.stray += linksLeftOver(config, stored, links, rows);

  if (const InputColumn* const owners = stored.particle_collection)
    links.followIndices(rowsInCollections(indices->values.integers(), owners->values, config.collection_ids, tables));
  else if (indices) links.followIndices(indices->values.integers());
  if (stored.references) followReferences(links, tables, stored);
  return links;
}

bool hasOnlyJetParticles(int particles, const JetColumns& stored) {
  if (particles == 0 || (stored.in_jets_indices.empty() && stored.in_jets_counts.empty())) return false;
  double inJets = 0;
  for (const InputColumn* column : stored.in_jets_counts)
    for (const int count : column->values.integers()) inJets += count;
  std::vector<char> seen(particles);
  for (const InputColumn* column : stored.in_jets_indices)
    for (const int row : column->values.integers())
      if (row >= 0 && row < particles) inJets += !std::exchange(seen[row], 1);
  return inJets >= particles;
}

} // namespace lundframe
