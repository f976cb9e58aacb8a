#pragma once

#include "fuzzing.h"
#include "lundframe/core/Links.h"

#include <deque>

namespace lundframe {

/// One entry's jets, from random columns and links, of which some are odd or broken.
class RandomEntry : public Random {
public:
  using Random::Random;

  Jets jets() {
    std::vector<ParticleTable> tables(oneOf({1, 1, 1, 3}));
    for (ParticleTable& each : tables) each = table();
    const Links chosen = links(tables);
    Jets found = collectJets(tables, chosen);
    require(found.jets.size() == chosen.ends.size(), "a jet was lost");
    return found;
  }

  /// The numbers are at times on a grid, which makes ties.
  Column column(int size, double low, double high) {
    const double step = oneOf({0.0, 0.0, (high - low) / 4});
    std::vector<double>& values = columns_.emplace_back(isOdd() ? below(size + 2) : size);
    for (double& value : values) {
      value = step > 0 ? low + step * below(5) : uniform(low, high);
      if (isOdd()) value = oddNumber(value);
    }
    return values;
  }

private:
  std::vector<int> integers(int size, int limit) {
    std::vector<int> values(size);
    using Limits = std::numeric_limits<int>;
    for (int& value : values) value = isOdd() ? oneOf({-1, limit, 999, Limits::min(), Limits::max()}) : below(limit);
    return values;
  }

  ParticleTable table() {
    static constexpr int photon = 22;
    const int size = below(oneOf({4, 30, 30, 150, 700}));
    const double width = oneOf({1e-6, 0.4, 4.0});
    ParticleTable made;
    if (below(3) > 0)
      made.pt = column(size, 0.1, 200), made.eta = column(size, -width, width),
      made.phi = column(size, 3 - width, 3 + width);
    else made.px = column(size, 1, 200), made.py = column(size, -width, width), made.pz = column(size, -50, 50);
    if (made.pt && below(4) == 0) std::swap(made.pt, made.p);
    else if (made.pt && below(8) == 0) made.pt = {}, made.q_over_p = column(size, -0.1, 0.1);
    if (made.eta && below(6) == 0) made.eta = {}, made.theta = column(size, 1, 1 + width);
    if (below(2)) (below(2) ? made.energy : made.mass) = column(size, 0, 300);
    if (below(4) == 0) made.weight = column(size, 0, 1);
    if (below(4) > 0) made.charge = column(size, -2, 2);
    if (below(2)) made.id = column(size, 10, 26);
    for (Column* flags : {&made.is_photon, &made.is_electron, &made.is_muon, &made.is_pileup})
      if (below(16) == 0) *flags = column(size, 0, 4);
    made.unique_id = column(size, 0, 2 * size);
    made.photon_ids = {&photon, 1};
    return made;
  }

  Links links(Span<const ParticleTable> tables) {
    const int jets = below(4), particles = totalSize(tables);
    Links made;
    switch (below(5)) {
    case 0:
      made = Links::fromCounts(integers(jets, particles / (jets + !jets) + 1), particles);
      break;
    case 1:
      made = Links::fromRanges(integers(jets, particles / 3 + 1), integers(jets + isOdd(), particles + 1), particles);
      break;
    case 2:
      made = Links::fromJetIndices(integers(particles + isOdd(), jets + 1), below(2) ? jets : -1);
      break;
    case 3:
      made = below(2)
                 ? Links::fromEqualShares(jets, tables[0].size())
                 : Links::fromPartlyUsedArrays({tables[0].size()}, integers(jets, particles + 1), tables[0].size());
      made.dropPadding(tables[0], below(4) - 1);
      break;
    default:
      made = Links::fromCones(column(jets, -1, 1), column(jets, 2, 4), 1, tables);
    }
    if (below(4) == 0) made.followIndices(integers(particles, particles + 1));
    if (below(8) == 0) made.followUniqueIds(tables);
    if (below(2)) made.dropUnselected(tables);
    return made;
  }

  std::deque<std::vector<double>> columns_;
};

} // namespace lundframe
