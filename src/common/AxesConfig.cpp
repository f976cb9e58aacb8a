#include "lundframe/common/AxesConfig.h"

#include <numeric>

namespace lundframe {

Binning AxesConfig::checkedBinning() const {
  const std::size_t axes = histograms.size();
  for (const std::size_t size : {columns.size(), per.size(), transforms.size(), divisors.size(), bins.size()})
    if (size != axes)
      throw ConfigurationError("histograms, columns, per, transforms, divisors and bins must be of one length");
  if (const std::size_t needed = std::accumulate(bins.begin(), bins.end(), axes); edges.size() != needed)
    throw ConfigurationError("edges has " + std::to_string(edges.size()) + " numbers, but the bins need " +
                             std::to_string(needed));

  requireBins({{"pt_edges", pt_edges}});
  std::vector<std::vector<HistogramAxis>> grouped;
  std::vector<std::pair<std::string, std::vector<double>>> ofHistogram;
  auto first = edges.begin();
  for (std::size_t a = 0; a < axes; first += bins[a++] + 1) {
    if (a == 0 || histograms[a] != histograms[a - 1]) grouped.emplace_back(), ofHistogram = {{"pt_edges", pt_edges}};
    grouped.back().push_back({columns[a], {first, first + bins[a] + 1}, per[a], transforms[a], divisors[a]});
    ofHistogram.emplace_back("the edges of " + columns[a], grouped.back().back().edges);
    onBehalfOf("the histogram \"" + histograms[a] + '"', [&] { requireBins(ofHistogram); });
  }
  return {*this, std::move(grouped)};
}

TableLayout AxesConfig::layout(const Binning& binning, bool withMatrices) const {
  std::vector<std::string> names;
  std::unique_copy(histograms.begin(), histograms.end(), std::back_inserter(names));
  return TablesConfig::layout(binning.jetBins(), names, binning.shapes(), withMatrices);
}

} // namespace lundframe
