#pragma once

#include "reference.h"

#include <fastjet/contrib/LundWithSecondary.hh>

#include <cmath>

namespace secondary {

/// (ln 1/Δ, ln kt) in the plane that FastJet contrib chooses. A particle is px, py, pz, E and one more number.
inline std::vector<double> plane(const double* rows, int count, int choice) {
  using namespace fastjet::contrib;
  reference::Particles particles;
  for (const double* p = rows; p < rows + 5 * count; p += 5) particles.emplace_back(p[0], p[1], p[2], p[3]);
  const fastjet::ClusterSequence sequence(particles, {fastjet::cambridge_algorithm, 1000});
  SecondaryLund_mMDT mmdt;
  SecondaryLund_dotmMDT dot;
  SecondaryLund_Mass mass;
  SecondaryLund* const choices[] = {&mmdt, &dot, &mass};
  std::vector<double> points;
  for (const LundDeclustering& emission : LundWithSecondary(choices[choice]).secondary(sequence.exclusive_jets(1)[0]))
    points.insert(points.end(), {-std::log(emission.Delta()), std::log(emission.kt())});
  return points;
}

} // namespace secondary
