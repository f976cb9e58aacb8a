#include "lundframe/algorithms/LundReweighter.h"

#include "lundframe/common/ratioFile.h"

namespace lundframe {

static LundRatio checkedRatio(const LundReweighter::Config& config) {
  requireBelow("measured_pt_min", config.measured_pt_min, "measured_pt_max", config.measured_pt_max);
  if (config.ratio.empty())
    throw ConfigurationError("ratio is not set, but must name one of CMS's ratio files, or one from "
                             "`lundframe reweight ratio`");
  return ratioFile::read(config.ratio);
}

LundReweighter::LundReweighter(const Config& config)
    : radius_(validated<LundReweighter>(config).radius), reweighting_(checkedRatio(config), config) {}

void LundReweighter::connect(const Lineage& lineage) {
  if (radius_ == 0) radius_ = lineage.radius;
}

JetWeights LundReweighter::operator()(const Jets& jets, const Array<float>& eta, const Array<float>& phi,
                                      const Array<int>& id) const {
  if (phi.size() != eta.size() || id.size() != eta.size())
    throw std::length_error("quark_eta, quark_phi and quark_id have " + std::to_string(eta.size()) + ", " +
                            std::to_string(phi.size()) + " and " + std::to_string(id.size()) +
                            " values, but must have one for each quark");
  Buffer<HardParticle> particles(eta.size());
  for (std::size_t i = 0; i < particles.size(); ++i) particles[i] = {eta[i], phi[i], id[i]};
  return reweighting_(jets, particles, radius_ > 0 ? radius_ : 0.8);
}

template <class T> static Array<T> asBranch(const Buffer<T>& values) { return Array<T>(values.begin(), values.end()); }

Array<float> LundReweighter::statToys(const Result& weights) { return asBranch(weights.stat_toys); }
Array<float> LundReweighter::ptToys(const Result& weights) { return asBranch(weights.pt_toys); }
Array<float> LundReweighter::shares(const Result& weights) { return asBranch(weights.shares); }
Array<int> LundReweighter::cells(const Result& weights) { return asBranch(weights.cells); }
Array<int> LundReweighter::uses(const Result& weights) { return asBranch(weights.uses); }

} // namespace lundframe
