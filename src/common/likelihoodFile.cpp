#include "lundframe/common/likelihoodFile.h"

#include "lundframe/common/modelFile.h"
#include "lundframe/common/storedObjects.h"

#include <numeric>
#include <set>
#include <sstream>

namespace lundframe::likelihoodFile {

/// The settings that are single numbers, in the order in which they are stored.
constexpr double LikelihoodSettings::* numbers[] = {&LikelihoodSettings::z_cut,      &LikelihoodSettings::kt_min,
                                                    &LikelihoodSettings::mass_step,  &LikelihoodSettings::z_step,
                                                    &LikelihoodSettings::plane_step, &LikelihoodSettings::angle_step};

std::string settingsLine(const LikelihoodSettings& settings) {
  std::vector<std::string> words;
  for (const auto number : numbers) words.push_back(toText(settings.*number));
  words.insert(words.end(), {std::to_string(static_cast<int>(settings.leading)), toText(settings.reference_mass),
                             std::to_string(settings.secondary), std::to_string(!settings.mass_window.empty())});
  for (const double end : settings.mass_window) words.push_back(toText(end));
  for (const double edge : settings.pt_edges) words.push_back(toText(edge));
  return joined(words, " ");
}

std::string header(const LikelihoodSettings& settings, const Lineage& jets) {
  return joined({std::to_string(formatVersion), settingsLine(settings), toText(jets.radius) + " axis", jets.text()},
                "\n");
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

/// The description that each job of a training stores with its sums.
struct Header {
  int version;
  LikelihoodSettings settings;
  std::string chain;
  double radius = 0;
  ModelPt pt = ModelPt::axis;
};

static LikelihoodSettings parseSettings(const std::string& values, int version) {
  LikelihoodSettings settings;
  settings.pt_edges.clear();
  std::istringstream words(values);
  words.imbue(std::locale::classic());
  for (const auto number : numbers) words >> settings.*number;
  if (version >= 2) {
    unsigned leading = 0;
    bool hasWindow = false;
    words >> leading >> settings.reference_mass >> settings.secondary >> hasWindow;
    settings.mass_window.resize(hasWindow ? 2 : 0);
    for (double& end : settings.mass_window) words >> end;
    if (leading > static_cast<unsigned>(Leading::mass)) throw ConfigurationError("its description is corrupt");
    settings.leading = static_cast<Leading>(leading);
  }
  for (double edge = 0; words >> edge;) settings.pt_edges.push_back(edge);
  return settings;
}

static Header parseHeader(const std::string& text) {
  std::istringstream lines(text);
  lines.imbue(std::locale::classic());
  std::string line;
  Header parsed{};
  std::getline(lines, line);
  parsed.version = modelFile::readableVersion(line, formatVersion);
  std::getline(lines, line);
  parsed.settings = parseSettings(line, parsed.version);
  if (parsed.version >= 3) {
    std::getline(lines >> parsed.radius, line);
    if (!lines || parsed.radius < 0 || (line != " axis" && line != " rescaled"))
      throw ConfigurationError("its description is corrupt");
    if (line == " rescaled") parsed.pt = ModelPt::rescaled;
  }
  std::getline(lines, parsed.chain, '\0');
  if (parsed.version < 3) parsed.pt = ptOfOlderModel(Preprocessing::parse(parsed.chain));
  return parsed;
}

static void requireAddable(const Header& one, const Header& other) {
  if (settingsLine(one.settings) != settingsLine(other.settings))
    throw ConfigurationError("it adds up trainings whose settings differ");
  // Before version 3, a text left out exactly the properties that had their defaults.
  const bool areOlder = one.version < 3 && other.version < 3;
  if ((areOlder && one.chain != other.chain) ||
      !Preprocessing::parse(one.chain).differenceFrom(Preprocessing::parse(other.chain)).empty())
    throw ConfigurationError("it adds up trainings whose preprocessing differs: " + one.chain + " and " + other.chain);
  if (one.pt == ModelPt::constituents && other.pt != one.pt)
    throw ConfigurationError("it adds a training of release 0.1, binned in the pt that the preprocessing left, to one "
                             "binned in the pt of the jet's axis; run the older jobs again");
}

/// The distinct headers of a file's jobs, with the newest format first. They are known to fit together.
static std::vector<Header> addableHeaders(const std::vector<std::string>& texts) {
  std::vector<Header> headers;
  for (const std::string& text : std::set(texts.rbegin(), texts.rend(), std::greater{}))
    headers.push_back(parseHeader(text));
  for (const Header& one : headers)
    for (const Header& other : headers) requireAddable(one, other);
  return headers;
}

/// The cells between a histogram's underflow and overflow.
static const double* cellsOf(const std::vector<double>& bins, std::size_t cells) {
  if (bins.size() != cells + 2) throw ConfigurationError("its tables do not fit their description");
  const double* const first = bins.data() + 1;
  if (!std::isfinite(std::accumulate(first, first + cells, 0.0))) throw ConfigurationError("its tables are not finite");
  return first;
}

static Stored readFile(const std::string& path) {
  const StoredObjects objects = readStoredObjects(path, {headerName, {sumsName, reachName}});
  const StoredHistogram &tables = objects.histograms[0], &reach = objects.histograms[1];
  if (objects.records.empty()) throw ConfigurationError("it is not the output of a LikelihoodTrainer");
  const std::vector<Header> headers = addableHeaders(objects.records);
  TrainingRadius radius;
  ModelPt pt = ModelPt::axis;
  for (const Header& each : headers) {
    radius.stated.push_back(each.radius);
    pt = std::max(pt, each.pt);
  }
  if (!reach.sums.empty()) {
    const double* const first = cellsOf(reach.sums, 2 * TrainingRadius::bins);
    radius.histograms.assign(first, first + 2 * TrainingRadius::bins);
  }

  const LikelihoodBinning binning = checkedBinning(headers.front().settings);
  const int size = static_cast<int>(binning.size());
  if (tables.sums.empty()) throw ConfigurationError("its tables are missing");
  const double* const weights = cellsOf(tables.sums, 2 * size);
  const double* const squares = tables.squares.empty() ? weights : cellsOf(tables.squares, 2 * size);
  Stored stored{
      {binning, {weights, squares}, {weights + size, squares + size}, pt}, headers.front().chain, path, radius.radii()};
  if (!stored.model.isFinite()) throw ConfigurationError("its tables give scores that are not finite");
  return stored;
}

std::string pathOf(const std::string& model) { return modelFile::pathOf(model, "likelihood_", ".root"); }

Stored readTables(const std::string& model) {
  return onBehalfOf("the model \"" + model + '"', [&] { return readFile(pathOf(model)); });
}

Stored read(const std::string& model) {
  Stored stored = readTables(model);
  if (!stored.model.isTrained())
    throw ConfigurationError("the model \"" + model +
                             "\": no bin of pt has both signal and background: join the two trainings with hadd");
  return stored;
}

} // namespace lundframe::likelihoodFile
