#include "lundframe/core/Preprocessing.h"

#include "lundframe/core/ConfigurationError.h"

#include <algorithm>
#include <map>

namespace lundframe {
namespace {

/// The defaults of release 0.1, which its models leave out. They must stay as they are when a default changes.
const std::map<std::string, std::string> defaultsOfOlderModels{
    {"ConeConstituents", "radius=0.4"},
    {"LundDeclusterer", "algorithm=cambridge, kt_min=0, delta_min=0, delta_max=inf"},
    {"ParticleSelection", "pt_min=0, eta_max=inf, charged_only=false, kinds="},
    {"SoftDrop", "beta=0, z_cut=0.1, radius=1, tagging=false"},
    {"Spra", "variant=spra1, hadronic_radius=0.12, electromagnetic_radius=0.03"},
    {"TaggedWalk", "kt_min=0, delta_min=0, delta_max=inf"}};

/// Splits a text at each separator that is outside all brackets.
std::vector<std::string> splitOutsideBrackets(const std::string& text, const std::string& separator) {
  std::vector<std::string> parts;
  std::size_t begin = 0;
  int depth = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    depth += (text[i] == '(' || text[i] == '[') - (text[i] == ')' || text[i] == ']');
    if (depth != 0 || i < begin || text.compare(i, separator.size(), separator) != 0) continue;
    parts.push_back(text.substr(begin, i - begin));
    begin = i + separator.size();
  }
  if (!text.empty()) parts.push_back(text.substr(begin));
  return parts;
}

std::vector<Stage::Setting> parseSettings(const std::string& text) {
  std::vector<Stage::Setting> settings;
  for (const std::string& part : splitOutsideBrackets(text, ", ")) {
    const std::size_t equals = part.find('=');
    if (equals == part.npos && !settings.empty()) settings.back().value += ", " + part; // a value has a comma
    else settings.push_back({part.substr(0, equals), part.substr(equals + 1), true});
  }
  return settings;
}

const Stage::Setting* findSetting(const Stage& stage, const std::string& name) {
  const auto found = std::find_if(stage.settings.begin(), stage.settings.end(),
                                  [&](const Stage::Setting& setting) { return setting.name == name; });
  return found == stage.settings.end() ? nullptr : &*found;
}

Stage parseStage(const std::string& text) {
  const std::size_t open = std::min(text.find('('), text.size());
  Stage stage{text.substr(0, open), {}};
  if (open + 1 < text.size()) stage.settings = parseSettings(text.substr(open + 1, text.size() - open - 2));
  if (const auto defaults = defaultsOfOlderModels.find(stage.algorithm); defaults != defaultsOfOlderModels.end())
    for (const Stage::Setting& setting : parseSettings(defaults->second))
      if (!findSetting(stage, setting.name)) stage.settings.push_back(setting);
  return stage;
}

std::string algorithmsOf(const Preprocessing& preprocessing) {
  std::vector<std::string> names;
  for (const Stage& stage : preprocessing.stages) names.push_back(stage.algorithm);
  return joined(names, " > ");
}

std::string stageDifference(const Stage& here, const Stage& trained) {
  for (const Stage::Setting& setting : here.settings) {
    const Stage::Setting* const stated = findSetting(trained, setting.name);
    if (stated ? stated->value == setting.value : setting.is_optional) continue;
    // A file may have been moved, as long as its content is the same.
    if (findSetting(here, setting.name + ".content") && findSetting(trained, setting.name + ".content")) continue;
    return here.algorithm + " has " + setting.name + "=" + setting.value + " here, but had " +
           (stated ? setting.name + "=" + stated->value : "its default") + " in the training";
  }
  return "";
}

} // namespace

Preprocessing Preprocessing::parse(const std::string& text) {
  Preprocessing parsed;
  for (const std::string& part : splitOutsideBrackets(text, " > ")) parsed.stages.push_back(parseStage(part));
  return parsed;
}

std::string Preprocessing::text() const {
  std::vector<std::string> texts;
  for (const Stage& stage : stages) {
    std::vector<std::string> settings;
    for (const Stage::Setting& setting : stage.settings) settings.push_back(setting.name + "=" + setting.value);
    texts.push_back(stage.algorithm + "(" + joined(settings) + ")");
  }
  return joined(texts, " > ");
}

std::string Preprocessing::differenceFrom(const Preprocessing& trained) const {
  if (algorithmsOf(*this) != algorithmsOf(trained))
    return "the jets go through " + algorithmsOf(*this) + " here, but went through " + algorithmsOf(trained) +
           " in the training";
  for (std::size_t i = 0; i < stages.size(); ++i)
    if (std::string difference = stageDifference(stages[i], trained.stages[i]); !difference.empty()) return difference;
  return "";
}

} // namespace lundframe
