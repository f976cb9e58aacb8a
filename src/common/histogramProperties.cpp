#include "lundframe/common/histogramProperties.h"

#include "lundframe/common/jetOutputs.h"

namespace lundframe {
namespace {

constexpr double mostBins = 1e6, mostBinsOfMatrix = 4000, mostCells = 2e7;

/// Returns the name with a slash, unless it is empty.
std::string asFolder(const std::string& subject, const std::string& name) {
  const auto isPlain = [](unsigned char c) { return std::isalnum(c) || c == '_'; };
  if (!std::all_of(name.begin(), name.end(), isPlain) || name == "lund" || name == "variations")
    throw ConfigurationError(subject + " is \"" + name +
                             "\", but must be letters, digits and _, and neither lund nor variations");
  return name.empty() ? name : name + '/';
}

} // namespace

TableLayout TablesConfig::layout(int jetBins, const std::vector<std::string>& names,
                                 const std::vector<HistogramShape>& shapes, bool withMatrices) const {
  const std::string top = asFolder("folder", folder);
  TableLayout tables{top + "jet_", jetBins, {}, replicas};
  double bins = 0, squares = 0;
  for (std::size_t h = 0; h < shapes.size(); ++h) {
    const double size = shapes[h].bins;
    if (withMatrices && size > mostBinsOfMatrix)
      throw ConfigurationError("the edges make " + toText(size) + " bins, but the limit is " +
                               toText(mostBinsOfMatrix) + " where a matrix over them is filled");
    bins += size, squares += size * size;
    tables.histograms.push_back({top + asFolder("a histogram's name", names[h]), shapes[h]});
  }
  if (withMatrices && squares > mostCells)
    throw ConfigurationError("the matrices of its histograms have " + toText(squares) + " cells, but the limit is " +
                             toText(mostCells) + "; use fewer bins");
  if (std::max<double>(bins, jetBins) * std::max(replicas, jetBins + 1) > mostCells)
    throw ConfigurationError("the bins times the replicas, or times the bins in pt, exceed " + toText(mostCells));
  return tables;
}

TableLayout TablesConfig::layoutFor(bool nominal, TableLayout layout) {
  if (!nominal) layout.replicas = std::min(layout.replicas, replicasOfVariations);
  return layout;
}

void requireBins(const std::vector<std::pair<std::string, std::vector<double>>>& axes) {
  double bins = 1;
  for (const auto& [name, edges] : axes) {
    requireRising(name, edges);
    bins *= static_cast<double>(edges.size() - 1);
  }
  if (bins > mostBins)
    throw ConfigurationError("the edges make " + toText(bins) + " bins, but the limit is " + toText(mostBins));
}

void requirePlane(const Acceptance& acceptance, const Lineage& lineage) {
  for (const Lineage& other : lineage.other_inputs) requirePlane(acceptance, other);
  if (acceptance.plane != Acceptance::Plane::primary && !lineage.has_secondary_planes)
    throw ConfigurationError(
        "plane is not primary, so each declusterer before it needs planes=\"secondary\" or \"all\"");
}

LundPlane PlaneConfig::checkedPlane() const {
  requireBins({{"angle_edges", angle_edges}, {"edges", edges}, {"pt_edges", pt_edges}});
  return {*this, *this};
}

Array<int> densityBranches::jetBins(const DensityEntry& entry) {
  return tabulate<int>(entry.binned.jets, std::mem_fn(&BinnedJets::Jet::bin));
}

int densityBranches::jets(const DensityEntry& entry) {
  const auto& all = entry.binned.jets;
  return static_cast<int>(std::count_if(all.begin(), all.end(), [](const auto& jet) { return jet.bin >= 0; }));
}

int densityBranches::firstHistogram(const DensityEntry& entry) {
  const Span<const int> bins = entry.binned.entries(entry.binned.histograms.front());
  return static_cast<int>(std::count_if(bins.begin(), bins.end(), [](int bin) { return bin >= 0; }));
}

} // namespace lundframe
