#include "reading.h"

namespace lundframe {
namespace {

StoredAxis storedAxis(int jet, const JetColumns& stored, double unit) {
  const auto value = [jet](const InputColumn* column) {
    return column && jet < column->values.size() ? std::optional(column->values[jet]) : std::nullopt;
  };
  StoredAxis axis{value(stored.pt).value_or(0), 0, value(stored.eta), value(stored.phi)};
  if (const auto px = value(stored.px), py = value(stored.py); px && py && !stored.pt) {
    axis.calibrated_pt = std::hypot(*px, *py);
    if (axis.calibrated_pt > 0) axis.phi = std::atan2(*py, *px);
    if (const auto pz = value(stored.pz); pz && axis.calibrated_pt > 0) axis.eta = std::asinh(*pz / axis.calibrated_pt);
  }
  if (axis.eta == 0.0 && axis.phi == 0.0) axis.eta = axis.phi = std::nullopt; // they were never filled
  axis.calibrated_pt *= unit;
  const double checkedPt = stored.closure_pt ? value(stored.closure_pt).value_or(0) * unit : axis.calibrated_pt;
  axis.raw_pt = checkedPt * (1 - value(stored.raw_factor).value_or(0));
  return axis;
}

/// No calibration changes a jet's pt by more than this factor. A column in another unit does.
constexpr double impossibleCalibration = 10;

/// The factor by which a jet's jet_pt lies above or below both its closure_pt and its raw pt. It is at most 1 between
/// those, and infinite if the column is not of these jets. It is 0 unless there are two such columns to compare.
double calibrationFactor(int jet, const StoredAxis& axis, const JetColumns& stored, double unit) {
  const InputColumn* const calibrated = stored.pt ? stored.pt : stored.px;
  if (!stored.closure_pt || !calibrated) return 0;
  if (calibrated->values.size() != stored.jetCount() || axis.calibrated_pt <= 0) return unlimited;
  const double own = stored.closure_pt->values[jet] * unit;
  return std::max(std::min(own, axis.raw_pt) / axis.calibrated_pt, axis.calibrated_pt / std::max(own, axis.raw_pt));
}

} // namespace

void checkJets(Jets& jets, const ReaderConfig& config, JetLimits limits, const JetColumns& stored, double unit) {
  if (isUndivided(config, stored) && stored.jetCount() < 0) limits.width_limit = unlimited;
  const auto isBroken = [](const Jet& jet) { return jet.status == JetStatus::broken_link; };
  ReadingCounts& counts = jets.counts;
  counts.has_bad_link = counts.stray_links > 0 || std::any_of(jets.begin(), jets.end(), isBroken);
  // No cone depends on another. Any other link may have moved to the wrong jet or particle.
  const bool linksAreSuspect = counts.has_bad_link && config.cone_radius == 0;

  for (Jet& jet : jets.jets) {
    if (jet.status != JetStatus::good) continue;
    const StoredAxis axis = storedAxis(jet.index, stored, unit);
    const double pt = jet.pt();
    double calibration = 0;
    if (axis.raw_pt > 0 && axis.raw_pt < unlimited) {
      jet.closure = pt / axis.raw_pt;
      counts.closure_low += jet.closure < 1 - limits.closure_tolerance;
      counts.closure_high += jet.closure > 1 + limits.closure_tolerance;
      calibration = calibrationFactor(jet.index, axis, stored, unit);
    }
    // A stored pt can be negative where a background has been subtracted from it.
    if (config.calibrated && pt > 0) jet.axis = jet.momentum * (std::max(axis.calibrated_pt, 0.0) / pt);
    counts.miscalibrated += calibration > config.calibration_limit;
    const bool miscalibrated =
        config.calibrated && calibration > std::max(config.calibration_limit, impossibleCalibration);
    const JetStatus status = linksAreSuspect ? JetStatus::suspect_links
                             : miscalibrated ? JetStatus::wrong_pt
                                             : judgeJet(jet, jets.constituents(jet), axis, limits);
    if (status != JetStatus::good) jets.reject(jet, status);
  }
}

} // namespace lundframe
