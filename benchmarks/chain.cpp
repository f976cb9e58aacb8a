// Any chain of built-in algorithms as a compiled program, for interfaces.py. It takes lines of words between tabs:
//     set PROPERTY WORD...            gives a property to the next step
//     step ALGORITHM NAME INPUT...    adds a step to the chain
//     write                           has the last step's branches written
//     run INPUT OUTPUT ENTRIES        runs the chain, forgets it, and prints the CPU seconds that it took

#include "builtIn.h"

#include <ctime>
#include <deque>
#include <iostream>
#include <sstream>

namespace {

using namespace lundframe;
using Words = std::vector<std::string>;

Words wordsOf(const std::string& line) {
  Words words;
  std::istringstream stream(line);
  for (std::string word; std::getline(stream, word, '\t');) words.push_back(word);
  return words;
}

class Chain {
public:
  void set(const Words& words) { properties_[words[1]] = {words.begin() + 2, words.end()}; }

  void add(const Words& words) {
    Description description(*builtInAlgorithms().at(words[1]));
    for (const auto& [property, values] : std::exchange(properties_, {})) description.set(property, values);
    std::vector<Input> inputs;
    for (const std::string& name : Words(words.begin() + 3, words.end())) {
      const auto step = std::find_if(steps_.begin(), steps_.end(), [&](const Step& each) { return each.name == name; });
      inputs.push_back(step == steps_.end() ? Input(name) : Input(*step));
    }
    steps_.emplace_back(words[2], Description(description), inputs);
  }

  void write() { written_.insert(written_.end(), steps_.back().branches.begin(), steps_.back().branches.end()); }

  double run(const Words& words) const {
    const std::clock_t start = std::clock();
    ROOT::RDF::RSnapshotOptions options;
    options.fCompressionAlgorithm = ROOT::RCompressionSetting::EAlgorithm::kZSTD, options.fCompressionLevel = 1;
    RNode frame = ROOT::RDataFrame("Events", words[1]).Range(std::stoi(words[3]));
    for (const Step& step : steps_) {
      frame = define(frame, step);
      options.fIncludeVariations |= step.is_variation;
    }
    frame.Snapshot("lund", words[2], written_, options);
    return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  }

private:
  std::map<std::string, Words> properties_;
  std::deque<Step> steps_;
  Words written_{"run", "event", "genWeight"};
};

} // namespace

int main() {
  Chain chain;
  for (std::string line; std::getline(std::cin, line);) {
    const Words words = wordsOf(line);
    if (words[0] == "set") chain.set(words);
    else if (words[0] == "step") chain.add(words);
    else if (words[0] == "write") chain.write();
    else std::cout << std::exchange(chain, {}).run(words) << std::endl;
  }
}
