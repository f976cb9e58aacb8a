#include "lundframe/core/Links.h"

#include <numeric>

namespace lundframe {
namespace {

constexpr int nowhere = -1;

/// No entry has this many jets: a larger index is a broken one, and must not size an array.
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

/// Appends the particles at `rows`, or returns false if one of them does not exist.
bool appendParticles(Span<const ParticleTable> tables, Span<const int> rows, Buffer<Particle>& particles) {
  particles.resize(particles.size() + rows.size());
  Particle* const output = particles.data() + particles.size() - rows.size();
  std::vector<int> localRows;
  for (int done = 0; done < rows.size();) {
    int table = 0, offset = 0;
    while (table < tables.size() && rows[done] >= offset + tables[table].size()) offset += tables[table++].size();
    if (rows[done] < 0 || table == tables.size() || !tables[table].isRectangular()) return false;

    const int end = offset + tables[table].size();
    const int* runEnd = std::find_if(&rows[done], rows.end(), [=](int row) { return row < offset || row >= end; });
    Span<const int> run(&rows[done], static_cast<int>(runEnd - &rows[done]));
    if (offset > 0) {
      localRows.assign(run.begin(), run.end());
      for (int& row : localRows) row -= offset;
      run = {localRows.data(), run.size()};
    }
    tables[table].read(run, output + done);
    for (int i = 0; offset > 0 && i < run.size(); ++i) output[done + i].index += offset;
    done += run.size();
  }
  return true;
}

/// Sums and squares of usable momenta stay far from overflow, in the output's floats too.
bool isUsable(const Particle& particle) {
  constexpr double largest = 1e30;
  return (particle.pt > 0) & (particle.e > 0) & (particle.pt + particle.e + std::abs(particle.pz) < largest) &
         (std::abs(particle.rapidity + particle.phi) < largest);
}

/// Removes the particles from `first` on that carry nothing, and says whether all others are finite.
bool dropEmptyParticles(Jets& jets, std::size_t first) {
  const auto begin = jets.particles.begin() + static_cast<std::ptrdiff_t>(first);
  const auto suspect = std::find_if_not(begin, jets.particles.end(), isUsable);
  const auto end = std::remove_if(suspect, jets.particles.end(), [](const Particle& particle) {
    return particle.pt == 0 || (std::isfinite(particle.pt + particle.e) && (particle.pt < 0 || particle.e <= 0));
  });
  const bool finite = std::all_of(suspect, end, isUsable);
  jets.dropped_particles += static_cast<int>(jets.particles.end() - end);
  jets.particles.erase(end, jets.particles.end());
  return finite;
}

} // namespace

int totalSize(Span<const ParticleTable> tables) {
  int size = 0;
  for (const ParticleTable& table : tables) size += table.size();
  return size;
}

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

Links Links::fromJetIndices(const std::vector<int>& jetOfRow, int jets) {
  if (jets < 0) {
    jets = 0;
    for (const int jet : jetOfRow)
      if (jet < maxJetsInEntry) jets = std::max(jets, jet + 1);
  }
  Links links;
  links.ends.resize(jets);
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

Links Links::fromPadding(const ParticleTable& table, int jets) {
  const auto isPadding = [&](int row) {
    return table.pt ? table.pt[row] == 0 : table.px[row] == 0 && table.py[row] == 0;
  };
  const bool divides = jets > 0 && table.size() % jets == 0 && table.isRectangular();
  Links links;
  for (int jet = 0; jet < jets; ++jet) {
    const int begin = jet * (table.size() / jets);
    int end = divides ? begin + table.size() / jets : nowhere;
    while (end > begin && isPadding(end - 1)) --end;
    appendRange(links, begin, end, table.size());
  }
  return links;
}

Links Links::fromCones(const Column& eta, const Column& phi, double radius, Span<const ParticleTable> tables) {
  std::vector<int> rows(totalSize(tables));
  std::iota(rows.begin(), rows.end(), 0);
  Buffer<Particle> particles;
  const bool readable = appendParticles(tables, {rows.data(), static_cast<int>(rows.size())}, particles);
  Links links;
  for (int jet = 0; jet < eta.size(); ++jet) {
    if (!readable || jet >= phi.size() || !std::isfinite(eta[jet] + phi[jet])) {
      appendRange(links, 0, nowhere, 0);
      continue;
    }
    const double axisEta = eta[jet], axisPhi = std::remainder(phi[jet], 2 * pi);
    for (const Particle& particle : particles) {
      // A particle whose direction is unknown may be in any cone, and so marks every jet.
      const double dPhi = deltaPhi(particle.phi, axisPhi);
      if (particle.pt == 0 || std::abs(dPhi) >= radius) continue;
      if (!(std::hypot(particle.eta() - axisEta, dPhi) >= radius)) links.rows.push_back(particle.index);
    }
    closeLinks(links);
  }
  return links;
}

void Links::followIndices(const std::vector<int>& indices) {
  for (int& row : rows) row = row >= 0 && row < static_cast<int>(indices.size()) ? indices[row] : nowhere;
}

void Links::followUniqueIds(Span<const ParticleTable> tables) {
  std::vector<std::pair<int, int>> rowOfId;
  int offset = 0;
  for (const ParticleTable& table : tables) {
    for (int row = 0; row < table.unique_id.size(); ++row)
      rowOfId.emplace_back(static_cast<int>(static_cast<long long>(table.unique_id[row]) & uniqueIdMask), offset + row);
    offset += table.size();
  }
  std::sort(rowOfId.begin(), rowOfId.end());
  for (int& row : rows) {
    const auto found = std::lower_bound(rowOfId.begin(), rowOfId.end(), std::pair(row, 0));
    row = row > 0 && found != rowOfId.end() && found->first == row ? found->second : nowhere;
  }
}

Jets collectJets(Span<const ParticleTable> tables, const Links& links) {
  Jets jets;
  jets.stray_links = links.stray;
  jets.jets.reserve(links.ends.size());
  jets.particles.reserve(links.rows.size());
  int begin = 0;
  for (const int end : links.ends) {
    const std::size_t first = jets.particles.size();
    Jet jet{};
    jet.index = jets.size();
    if (!appendParticles(tables, {links.rows.data() + begin, end - begin}, jets.particles))
      jet.status = JetStatus::broken_link;
    else if (!dropEmptyParticles(jets, first)) jet.status = JetStatus::not_finite;
    if (jet.status != JetStatus::good) jets.particles.resize(first);
    jets.closeJet(jet);
    begin = end;
  }
  return jets;
}

} // namespace lundframe
