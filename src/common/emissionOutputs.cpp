#include "lundframe/common/emissionOutputs.h"

namespace lundframe::emissionBranches {

Array<float> ofReals(const Declustering& jets, double Emission::* field) {
  return tabulate<float>(jets.emissions, std::mem_fn(field));
}

Array<int> ofIntegers(const Declustering& jets, int Emission::* field) {
  return tabulate<int>(jets.emissions, std::mem_fn(field));
}

Array<float> kappa(const Declustering& jets) { return tabulate<float>(jets.emissions, std::mem_fn(&Emission::kappa)); }

} // namespace lundframe::emissionBranches
