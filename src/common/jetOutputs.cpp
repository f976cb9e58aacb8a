#include "lundframe/common/jetOutputs.h"

namespace lundframe::jetBranches {

Array<float> pt(const Jets& jets) {
  return tabulate<float>(jets, [](const Jet& jet) { return jet.pt(); });
}

Array<float> axisPt(const Jets& jets) {
  return tabulate<float>(jets, [](const Jet& jet) { return jet.axisPt(); });
}

Array<float> eta(const Jets& jets) {
  return tabulate<float>(jets, [](const Jet& jet) { return jet.momentum.eta(); });
}

Array<float> phi(const Jets& jets) {
  return tabulate<float>(jets, [](const Jet& jet) { return jet.momentum.azimuth(); });
}

Array<float> mass(const Jets& jets) {
  return tabulate<float>(jets, [](const Jet& jet) { return jet.momentum.mass(); });
}

Array<float> energy(const Jets& jets) {
  return tabulate<float>(jets, [](const Jet& jet) { return jet.momentum.e; });
}

Array<float> groomedAt(const Jets& jets, double Splitting::* field) {
  return tabulate<float>(jets, [field](const Jet& jet) { return jet.groomed_at.*field; });
}

Array<int> size(const Jets& jets) {
  return tabulate<int>(jets, [](const Jet& jet) { return jet.size; });
}

Array<int> status(const Jets& jets) {
  return tabulate<int>(jets, [](const Jet& jet) { return jet.status; });
}

} // namespace lundframe::jetBranches
