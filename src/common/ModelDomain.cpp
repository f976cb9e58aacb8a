#include "lundframe/common/ModelDomain.h"

namespace lundframe {

ModelDomain::ModelDomain(std::string model, std::string ptRange, JetRadii radii, bool extrapolate)
    : model_(std::move(model)), ptRange_(std::move(ptRange)), radii_(radii), extrapolate_(extrapolate) {}

void ModelDomain::refuseRadius(const std::string& finding, const std::string& remedy) const {
  throw ConfigurationError("the model \"" + model_ + "\" is for jets of radius " + toText(radii_.min) + " to " +
                           toText(radii_.max) + ", but " + finding + ". " + remedy +
                           " a model for these jets, or set extrapolate");
}

void ModelDomain::connect(const Lineage& lineage) {
  radius_ = lineage.radius;
  if (radius_ > 0 && !radii_.holds(radius_) && !extrapolate_)
    refuseRadius("these have radius " + toText(radius_), "Train");
}

bool ModelDomain::admits(const Jets& jets, const Jet& jet, bool hasPtInRange, DomainCounts& counts) const {
  const bool isInside = hasPtInRange && (radius_ == 0 || radii_.holds(radius_));
  ++(isInside ? counts.inside : counts.outside);
  if (isInside && radius_ == 0 && !radii_.holdsAll()) radii_.count(reachOf(jets, jet), counts.reach);
  return isInside;
}

void ModelDomain::review(const Counts& counts) const {
  if (extrapolate_) return;
  constexpr double fewestScored = 0.05;
  const double inside = counts.at("in_range"), jets = inside + counts.at("outside_range");
  if (inside < fewestScored * jets)
    throw ConfigurationError("only " + shareOf("jets", inside, jets) + " got a score, since the model \"" + model_ +
                             "\" is for a jet pt of " + ptRange_ +
                             ". Select those jets with a JetSelection, use another model, or set extrapolate");
  reviewRadius(counts);
}

void ModelDomain::reviewFile(const Counts& counts) const {
  constexpr double fewestJets = 60;
  if (!extrapolate_ && counts.at("reach_measured") >= fewestJets) reviewRadius(counts);
}

void ModelDomain::reviewRadius(const Counts& counts) const {
  const ReachCounts reach{counts.at("reach_measured"), counts.at("narrow"), counts.at("wide")};
  const auto distance = [](double value) { return toText(std::round(value * 100) / 100) + " of their axis"; };
  const char* const remedy = "If their radius does fit, set the reader's radius; otherwise train";
  if (reach.showsSmallerRadius())
    refuseRadius(shareOf("jets", reach.narrow, reach.measured) + " end within " + distance(radii_.narrowBelow()),
                 remedy);
  if (reach.showsLargerRadius())
    refuseRadius(shareOf("jets", reach.wide, reach.measured) + " do not end within " + distance(radii_.wideAbove()),
                 remedy);
}

} // namespace lundframe
