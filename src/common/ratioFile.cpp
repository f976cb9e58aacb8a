#include "lundframe/common/ratioFile.h"

#include "lundframe/common/storedObjects.h"
#include "lundframe/core/ConfigurationError.h"

#include <algorithm>
#include <cmath>

namespace lundframe::ratioFile {
namespace {

[[noreturn]] void refuse(const std::string& name, const std::string& fault) {
  throw ConfigurationError("its object \"" + name + "\" " + fault);
}

[[noreturn]] void refuseMissing(const char* type, const std::string& name) {
  throw ConfigurationError(std::string("it has no ") + type + " \"" + name +
                           "\"; use one of CMS's ratio files, or one from `lundframe reweight ratio`");
}

/// The toys are floats, which larger numbers would make infinite.
void requireFinite(const std::string& name, const std::vector<double>& numbers) {
  if (!std::all_of(numbers.begin(), numbers.end(), [](double number) { return std::abs(number) <= 1e30; }))
    refuse(name, "holds a number that is not finite, or is beyond 1e30");
}

std::array<std::vector<double>, 3> edgesOf(const std::string& name, const StoredHistogram& histogram) {
  if (histogram.edges.size() != 3) refuseMissing("TH3F", name);
  double bins = 1, cells = 1;
  for (const std::vector<double>& edges : histogram.edges) {
    requireFinite(name, edges);
    if (edges.size() < 2 || std::adjacent_find(edges.begin(), edges.end(), std::greater_equal<>()) != edges.end())
      refuse(name, "has edges that do not rise");
    bins *= static_cast<double>(edges.size() - 1), cells *= static_cast<double>(edges.size() + 1);
    if (edges.size() - 1 > LundRatio::maxBinsPerAxis || bins > LundRatio::maxBins)
      refuse(name, "has too many bins: the limit is " + std::to_string(LundRatio::maxBinsPerAxis) +
                       " on an axis, and " + std::to_string(LundRatio::maxBins) + " in all");
  }
  const std::size_t size = histogram.sums.size();
  if (static_cast<double>(size) != cells || (!histogram.squares.empty() && histogram.squares.size() != size))
    refuse(name, "is damaged: its contents do not fit its axes");
  return {histogram.edges[0], histogram.edges[1], histogram.edges[2]};
}

/// The bins without the underflows and the overflows. As in ROOT, a histogram that stores no errors has √content.
LundRatio::Table tableOf(const std::string& name, const StoredHistogram& histogram, const LundRatio& ratio) {
  if (edgesOf(name, histogram) != ratio.edges) refuse(name, "has other bins than \"ratio_nom\"");
  LundRatio::Table table;
  for (int i = 1; i <= ratio.bins(0); ++i) {
    for (int j = 1; j <= ratio.bins(1); ++j) {
      for (int k = 1; k <= ratio.bins(2); ++k) {
        const int cell = i + (ratio.bins(0) + 2) * (j + (ratio.bins(1) + 2) * k);
        table.values.push_back(histogram.sums[cell]);
        table.errors.push_back(
            std::sqrt(std::abs((histogram.squares.empty() ? histogram.sums : histogram.squares)[cell])));
      }
    }
  }
  requireFinite(name, table.values);
  requireFinite(name, table.errors);
  return table;
}

/// Whether the formula is [0] or [0] + [1] x, in one of the ways in which ROOT spells those.
bool isLinear(const StoredFunction& function) {
  std::string text;
  for (const char letter : function.formula)
    if (letter != ' ' && letter != '(' && letter != ')') text += letter;
  if (function.errors.size() != function.parameters.size()) return false;
  if (function.parameters.size() == 1) return text == "[p0]" || text == "[p0]*powx,0";
  return function.parameters.size() == 2 && (text == "[p0]+[p1]*x" || text == "[p0]*powx,0+[p1]*powx,1");
}

LundRatio::Fit fitOf(const std::string& name, StoredFunction function) {
  if (function.formula.empty()) refuseMissing("TF1", name);
  if (!isLinear(function)) refuse(name, "is " + function.formula + ", but must be a polynomial of degree 0 or 1");
  requireFinite(name, function.parameters);
  requireFinite(name, function.errors);
  function.parameters.resize(2), function.errors.resize(2);
  return {function.parameters[0], function.parameters[1], std::abs(function.errors[0]), std::abs(function.errors[1]),
          0};
}

/// Appends the name of an object for each bin of the plane.
void appendNames(const std::string& prefix, const LundRatio& ratio, std::vector<std::string>& names) {
  for (int j = 1; j <= ratio.bins(1); ++j)
    for (int k = 1; k <= ratio.bins(2); ++k)
      names.push_back("pt_extrap/" + prefix + std::to_string(j) + "_" + std::to_string(k));
}

void readFits(const std::string& path, LundRatio& ratio) {
  WantedObjects wanted;
  for (const char* const prefix : {"func_", "func_sys_tot_up_", "func_sys_tot_down_"})
    appendNames(prefix, ratio, wanted.functions);
  appendNames("func_covar_", ratio, wanted.numbers);
  const StoredObjects stored = readStoredObjects(path, wanted);

  LundRatio::Table* const tables[] = {&ratio.nominal, &ratio.up, &ratio.down};
  for (std::size_t i = 0; i < wanted.functions.size(); ++i)
    tables[i / ratio.planeBins()]->fits.push_back(fitOf(wanted.functions[i], stored.functions[i]));
  for (std::size_t bin = 0; bin < wanted.numbers.size(); ++bin) {
    if (!stored.numbers[bin]) refuseMissing("TParameter", wanted.numbers[bin]);
    if (stored.functions[bin].parameters.size() < 2) continue; // beside a constant, CMS's files hold any number
    requireFinite(wanted.numbers[bin], {*stored.numbers[bin]});
    ratio.nominal.fits[bin].covariance = *stored.numbers[bin];
  }
}

} // namespace

LundRatio read(const std::string& path) {
  return onBehalfOf("the ratio file \"" + path + '"', [&] {
    const WantedObjects wanted{"", {"ratio_nom", "ratio_sys_tot_up", "ratio_sys_tot_down", "h_bl_ratio", "mc_nom"}};
    const std::vector<StoredHistogram> histograms = readStoredObjects(path, wanted).histograms;
    LundRatio ratio;
    ratio.edges = edgesOf(wanted.histograms[0], histograms[0]);
    const auto table = [&](int i) { return tableOf(wanted.histograms[i], histograms[i], ratio); };
    ratio.nominal = table(0), ratio.up = table(1), ratio.down = table(2);
    ratio.b_over_light = table(3);
    ratio.simulation = table(4).values;
    readFits(path, ratio);
    return ratio;
  });
}

} // namespace lundframe::ratioFile
