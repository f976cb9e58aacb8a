#include "lundframe/common/planeProperties.h"

namespace lundframe {

PlaneBinning PlaneConfig::checkedBinning(bool withMatrices) const {
  double bins = 1;
  for (const auto& [name, values] :
       {std::pair("angle_edges", &angle_edges), {"edges", &edges}, {"pt_edges", &pt_edges}}) {
    requireRising(name, *values);
    bins *= static_cast<double>(values->size() - 1);
  }
  const double limit = withMatrices ? 4000 : 1e6, cellLimit = 2e7;
  if (bins > limit)
    throw ConfigurationError("the edges make " + toText(bins) + " bins, but the limit is " + toText(limit) +
                             (withMatrices ? " where a matrix over them is filled" : ""));
  if (bins * std::max<double>(replicas, static_cast<double>(pt_edges.size())) > cellLimit)
    throw ConfigurationError("the bins times the replicas, or times the bins in pt, exceed " + toText(cellLimit));
  const auto isPlain = [](unsigned char c) { return std::isalnum(c) || c == '_'; };
  if (!std::all_of(folder.begin(), folder.end(), isPlain) || folder == "lund" || folder == "variations")
    throw ConfigurationError("folder is \"" + folder +
                             "\", but must be letters, digits and _, and neither lund nor variations");
  return PlaneBinning(*this);
}

void PlaneConfig::requirePlane(const Lineage& lineage) const {
  if (plane != Plane::primary && !lineage.has_secondary_planes)
    throw ConfigurationError("plane is secondary, so each declusterer before it needs planes=\"secondary\"");
}

Sums PlaneConfig::inFolder(Sums sums) const {
  if (!folder.empty())
    for (SumTable& table : sums) table.name = folder + "/" + table.name;
  return sums;
}

} // namespace lundframe
