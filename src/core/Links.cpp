#include "lundframe/core/Links.h"

#include <numeric>
#include <unordered_map>
#include <utility>

namespace lundframe {
namespace {

constexpr int nowhere = -1;

/// No event has this many jets: a larger index is a broken one, and must not size an array.
constexpr int maxJetsInEntry = 100000;

void closeLinks(Links& links) { links.ends.push_back(static_cast<int>(links.rows.size())); }

void appendRange(Links& links, long long begin, long long end, int particles) {
  const auto first = static_cast<std::ptrdiff_t>(links.rows.size());
  if (0 <= begin && begin <= end && end <= particles) {
    links.rows.resize(first + end - begin);
    std::iota(links.rows.begin() + first, links.rows.end(), static_cast<int>(begin));
  } else if (begin != end) {
    links.rows.push_back(nowhere);
  }
  closeLinks(links);
}

/// Gives each jet new rows: `rewrite` is given the jet's old ones, and appends to the new ones of all jets.
template <class Rewrite> void rewriteJets(Links& links, Rewrite rewrite) {
  Buffer<int> rows;
  rows.reserve(links.rows.size());
  int begin = 0;
  for (int& end : links.ends) {
    rewrite(Span<const int>(links.rows.data() + begin, end - begin), rows);
    begin = std::exchange(end, static_cast<int>(rows.size()));
  }
  links.rows = std::move(rows);
}

/// The part of a stored fUniqueID that references have. No object that is referred to has the id 0.
int referredId(double stored) {
  return stored >= 0 && stored < 0x1p32 ? static_cast<int>(static_cast<unsigned>(stored) & uniqueIdMask) : 0;
}

} // namespace

Links Links::fromCounts(const std::vector<int>& counts, int particles) {
  Links links;
  links.ends.reserve(counts.size());
  long long begin = 0;
  for (const int count : counts) {
    appendRange(links, begin, begin + count, particles);
    begin = count < 0 ? particles : begin + count; // nothing says where the jets after a negative count begin
  }
  return links;
}

Links Links::fromRanges(const std::vector<int>& begin, const std::vector<int>& end, int particles) {
  Links links;
  for (std::size_t jet = 0; jet < begin.size(); ++jet)
    appendRange(links, begin[jet], jet < end.size() ? end[jet] : nowhere, particles);
  return links;
}

Links Links::fromPartlyUsedArrays(const std::vector<int>& lengths, const std::vector<int>& used, int particles) {
  Links links;
  long long begin = 0;
  for (std::size_t jet = 0; jet < used.size(); ++jet) {
    const int length = jet < lengths.size() ? lengths[jet] : 0;
    appendRange(links, begin, used[jet] <= length ? begin + used[jet] : nowhere, particles);
    begin += length;
  }
  return links;
}

Links Links::fromJetIndices(const std::vector<int>& jetOfRow, int jets) {
  if (jets < 0) {
    jets = 0;
    for (const int jet : jetOfRow)
      if (jet < maxJetsInEntry) jets = std::max(jets, jet + 1);
  }
  Links links;
  links.ends.assign(jets, 0);
  for (const int jet : jetOfRow) {
    if (jet >= jets) ++links.stray;
    else if (jet >= 0) ++links.ends[jet];
  }
  int total = 0;
  for (int& end : links.ends) total += std::exchange(end, total); // each starts at its jet's beginning, and advances
  links.rows.resize(total);
  for (int row = 0; row < static_cast<int>(jetOfRow.size()); ++row)
    if (const int jet = jetOfRow[row]; jet >= 0 && jet < jets) links.rows[links.ends[jet]++] = row;
  return links;
}

Links Links::fromEqualShares(int jets, int particles) {
  Links links;
  for (int jet = 0; jet < jets; ++jet) {
    const int begin = jet * (particles / jets);
    appendRange(links, begin, particles % jets == 0 ? begin + particles / jets : nowhere, particles);
  }
  return links;
}

Links Links::fromCones(const Column& eta, const Column& phi, double radius, Span<const ParticleTable> tables) {
  std::vector<int> rows(totalSize(tables));
  std::iota(rows.begin(), rows.end(), 0);
  Buffer<Particle> particles;
  const bool readable = appendParticles(tables, rows, particles);
  Links links;
  for (int jet = 0; jet < eta.size(); ++jet) {
    if (!readable || jet >= phi.size() || !std::isfinite(eta[jet] + phi[jet])) {
      appendRange(links, 0, nowhere, 0);
      continue;
    }
    const Cone cone{eta[jet], std::remainder(phi[jet], 2 * pi), radius};
    for (const Particle& particle : particles)
      if (particle.pt != 0 && cone.holds(particle)) links.rows.push_back(particle.index);
    closeLinks(links);
  }
  return links;
}

void Links::followIndices(const std::vector<int>& indices) {
  for (int& row : rows) row = row >= 0 && row < static_cast<int>(indices.size()) ? indices[row] : nowhere;
}

void Links::followSubjets(Span<const Subjets> collections) {
  std::vector<std::vector<int>> references;
  std::unordered_map<int, Span<const int>> subjets;
  references.reserve(collections.size());
  for (const Subjets& collection : collections) {
    const int* first = references.emplace_back(collection.references.integers()).data();
    if (static_cast<int>(collection.counts->size()) != collection.unique_id.size()) continue;
    for (int jet = 0; jet < collection.unique_id.size(); first += (*collection.counts)[jet++])
      if (const int id = referredId(collection.unique_id[jet]))
        subjets.emplace(id, Span<const int>(first, (*collection.counts)[jet]));
  }

  // Subjets may be made of jets too. References that go round in a circle are left as they are, and lead nowhere.
  constexpr int deepestNesting = 4;
  bool changed = true;
  for (int depth = 0; depth < deepestNesting && std::exchange(changed, false); ++depth)
    rewriteJets(*this, [&](Span<const int> ids, Buffer<int>& output) {
      const std::size_t limit = output.size() + maxConstituents;
      for (const int id : ids) {
        const auto found = output.size() < limit ? subjets.find(id) : subjets.end();
        if (found == subjets.end()) output.push_back(id);
        else output.insert(output.end(), found->second.begin(), found->second.end()), changed = true;
      }
    });
}

void Links::followUniqueIds(Span<const ParticleTable> tables) {
  // An event's ids are nearly consecutive, so their low bits make a hash table with few collisions.
  struct Slot {
    int id, row;
  };
  std::size_t size = 64;
  for (const ParticleTable& table : tables) size += 2 * table.unique_id.size();
  Buffer<Slot> slots(std::size_t{2} << std::ilogb(size), Slot{0, nowhere});
  const auto slotOf = [&](int id) -> Slot& {
    for (std::size_t place = id;; ++place)
      if (Slot& slot = slots[place & (slots.size() - 1)]; slot.id == id || slot.id == 0) return slot;
  };

  int offset = 0;
  for (const ParticleTable& table : tables) {
    int row = offset;
    for (const double stored : table.unique_id.values()) {
      const int id = referredId(stored);
      if (Slot& slot = slotOf(id); id != 0 && slot.id == 0) slot = {id, row};
      ++row;
    }
    offset += table.size();
  }
  for (int& row : rows) row = slotOf(row).row;
}

void Links::dropPadding(const ParticleTable& table, int jets) {
  if (!table.isRectangular()) return; // the jets will be marked as broken
  rewriteJets(*this, [&](Span<const int> own, Buffer<int>& output) {
    const int* end = own.end();
    while (end != own.begin() && end[-1] != nowhere && table.isPadding(end[-1])) --end;
    output.insert(output.end(), own.begin(), end);
  });
  const auto lastIsEmpty = [this] { return ends.back() == (ends.size() > 1 ? ends[ends.size() - 2] : 0); };
  while (jets >= 0 && static_cast<int>(ends.size()) > jets && lastIsEmpty()) ends.pop_back();
}

void Links::dropUnselected(Span<const ParticleTable> tables) {
  if (std::none_of(tables.begin(), tables.end(),
                   [](const ParticleTable& table) { return table.status || table.is_pileup; }))
    return;
  std::vector<char> selected;
  for (const ParticleTable& table : tables) table.appendSelection(selected);
  rewriteJets(*this, [&](Span<const int> own, Buffer<int>& output) {
    for (const int row : own)
      if (static_cast<std::size_t>(row) >= selected.size() || selected[row]) output.push_back(row);
  });
}

std::vector<int> rowsInCollections(std::vector<int> positions, const Column& owners, const std::vector<double>& ids,
                                   Span<const ParticleTable> tables) {
  const Buffer<double> owner = owners.values();
  for (std::size_t link = 0; link < positions.size(); ++link) {
    const int position = std::exchange(positions[link], nowhere);
    for (int table = 0, offset = 0; table < tables.size() && link < owner.size(); offset += tables[table++].size())
      if (owner[link] == ids[table] && position >= 0 && position < tables[table].size())
        positions[link] = offset + position;
  }
  return positions;
}

} // namespace lundframe
