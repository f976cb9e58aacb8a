#include "lundframe/common/likelihoodFile.h"

#include "lundframe/common/modelFile.h"
#include "lundframe/framework/book/RootErrors.h"
#include "lundframe/framework/book/outputFile.h"

#include <TFile.h>
#include <TH1D.h>

#include <numeric>
#include <sstream>

namespace lundframe::likelihoodFile {

/// The settings that are single numbers, in the order in which they are stored.
constexpr double LikelihoodSettings::* numbers[] = {&LikelihoodSettings::z_cut,      &LikelihoodSettings::kt_min,
                                                    &LikelihoodSettings::mass_step,  &LikelihoodSettings::z_step,
                                                    &LikelihoodSettings::plane_step, &LikelihoodSettings::angle_step};

std::string header(const LikelihoodSettings& settings, const std::string& chain) {
  std::vector<std::string> words;
  for (const auto number : numbers) words.push_back(toText(settings.*number));
  words.insert(words.end(), {std::to_string(static_cast<int>(settings.leading)), toText(settings.reference_mass),
                             std::to_string(settings.secondary), std::to_string(!settings.mass_window.empty())});
  for (const double end : settings.mass_window) words.push_back(toText(end));
  for (const double edge : settings.pt_edges) words.push_back(toText(edge));
  return std::to_string(formatVersion) + "\n" + joined(words, " ") + "\n" + chain;
}

LikelihoodBinning checkedBinning(const LikelihoodSettings& settings) {
  constexpr double maxCells = 2e7, finestStep = 1e-3;
  requireRising("pt_edges", settings.pt_edges);
  const std::vector<double>& window = settings.mass_window;
  if (!window.empty() && !(window.size() == 2 && window[0] < window[1]))
    throw ConfigurationError("mass_window is " + listed(window) + ", but must be empty, or a lower and a higher mass");
  const double step = std::min({settings.mass_step, settings.z_step, settings.plane_step, settings.angle_step});
  if (!(step >= finestStep && settings.z_cut >= 1e-6) || LikelihoodBinning(settings).size() > maxCells)
    throw ConfigurationError("the bins are too fine: the steps and pt_edges may make at most " + toText(maxCells) +
                             " cells");
  return LikelihoodBinning(settings);
}

/// The settings and the chain in a header of any version.
static std::pair<LikelihoodSettings, std::string> parsed(const std::string& text) {
  std::istringstream lines(text);
  std::string version, values, chain;
  std::getline(std::getline(std::getline(lines, version), values), chain, '\0');
  LikelihoodSettings settings;
  settings.pt_edges.clear();
  std::istringstream words(values);
  words.imbue(std::locale::classic());
  for (const auto number : numbers) words >> settings.*number;
  if (modelFile::readableVersion(version, formatVersion) >= 2) {
    unsigned leading = 0;
    bool hasWindow = false;
    words >> leading >> settings.reference_mass >> settings.secondary >> hasWindow;
    settings.mass_window.resize(hasWindow ? 2 : 0);
    for (double& end : settings.mass_window) words >> end;
    if (leading > static_cast<unsigned>(Leading::mass)) throw ConfigurationError("its description is corrupt");
    settings.leading = static_cast<Leading>(leading);
  }
  for (double edge = 0; words >> edge;) settings.pt_edges.push_back(edge);
  return {settings, chain};
}

/// Those between a histogram's underflow and overflow.
static const double* cellsOf(const TArrayD& bins, int cells) {
  if (bins.GetSize() != cells + 2 || !bins.GetArray())
    throw ConfigurationError("its tables do not fit their description");
  const double* const first = bins.GetArray() + 1;
  if (!std::isfinite(std::accumulate(first, first + cells, 0.0))) throw ConfigurationError("its tables are not finite");
  return first;
}

static Stored readFile(const std::string& path) {
  const RootErrors errors;
  const TDirectory::TContext keepCurrentDirectory;
  const std::unique_ptr<TFile> file(TFile::Open(path.c_str()));
  if (!file) throw ConfigurationError("it cannot be opened as a ROOT file");
  const std::vector<std::string> headers = readRecords(*file, headerName);
  const TH1D* const sums = file->Get<TH1D>(sumsName);
  try {
    errors.check();
  } catch (const ReadError& error) {
    throw ConfigurationError(std::string("it is corrupt: ") + error.what());
  }
  if (headers.empty()) throw ConfigurationError("it is not the output of a LikelihoodTrainer");
  const auto [settings, chain] = parsed(headers.front());
  for (const std::string& text : headers)
    if (std::apply(header, parsed(text)) != header(settings, chain))
      throw ConfigurationError("it adds up trainings whose settings or chains differ");

  const LikelihoodBinning binning = checkedBinning(settings);
  const int size = static_cast<int>(binning.size());
  if (!sums) throw ConfigurationError("its tables are missing");
  const double* const weights = cellsOf(*sums, 2 * size);
  const double* const squares = sums->GetSumw2N() ? cellsOf(*sums->GetSumw2(), 2 * size) : weights;
  Stored stored{{binning, {weights, squares}, {weights + size, squares + size}}, chain, path};
  if (!stored.model.isFinite()) throw ConfigurationError("its tables give scores that are not finite");
  if (!stored.model.isTrained())
    throw ConfigurationError("no bin of pt has both signal and background: join the two trainings with hadd");
  return stored;
}

std::string pathOf(const std::string& model) { return modelFile::pathOf(model, "likelihood_", ".root"); }

Stored read(const std::string& model) {
  return onBehalfOf("the model \"" + model + '"', [&] { return readFile(pathOf(model)); });
}

} // namespace lundframe::likelihoodFile
