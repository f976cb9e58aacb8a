#include "lundframe/framework/book/EventLoop.h"

#include "lundframe/framework/book/BookedSums.h"
#include "lundframe/framework/book/EventRandom.h"
#include "lundframe/framework/book/SeedSample.h"
#include "lundframe/framework/book/TreeWriter.h"
#include "lundframe/framework/book/VariedBranches.h"
#include "lundframe/framework/book/columns.h"
#include "lundframe/framework/book/outputFile.h"
#include "lundframe/framework/describe/json.h"

#include <ROOT/RError.hxx>
#include <TClass.h>
#include <TClassEdit.h>
#include <TTree.h>

#include <set>

namespace lundframe {

namespace {

ROOT::RDF::RSnapshotOptions snapshotOptions(bool rntuple) {
  using Format = ROOT::RDF::ESnapshotOutputFormat;
  ROOT::RDF::RSnapshotOptions options;
  options.fCompressionAlgorithm = outputCompression;
  options.fCompressionLevel = outputCompressionLevel;
  options.fOutputFormat = rntuple ? Format::kRNTuple : Format::kTTree;
  return options;
}

/// Runs the event loop. Snapshot writes what a TreeWriter cannot.
void writeEvents(RNode node, const std::string& path, const std::vector<std::string>& columns, bool rntuple) {
  const auto isPlain = [&](const std::string& column) {
    const std::string type = columnType(node, column);
    return holdsNumbers(type, type.rfind("ROOT::", 0) == 0 ? 1 : 0);
  };
  if (rntuple || !std::all_of(columns.begin(), columns.end(), isPlain)) {
    node.Snapshot("lund", path, columns, snapshotOptions(rntuple));
    return;
  }
  TreeWriter writer(path, "lund");
  for (const std::string& column : columns) writeColumn(node, column, writer);
  node.Filter(std::function<bool()>([&writer] { return writer.endEntry(), true; })).Count().GetValue();
  writer.close();
}

std::string firstLine(const std::string& text) { return text.substr(0, text.find('\n')); }

/// A node that shows `observer` a double of each event, and filters nothing.
RNode watched(RNode node, const std::string& column, std::function<void(double)> observer) {
  const auto pass = [observer](double value) {
    observer(value);
    return true;
  };
  return node.Filter(pass, {column});
}

} // namespace

struct EventLoop::Results {
  RNode node;
  TTree* tree; ///< Null unless the input is one, and once a variation has taken the place of a branch.
  std::optional<RNode> unfiltered{}; ///< This has the input's columns and their copies, and no step yet.
  std::optional<VariedBranches> varied{};
  SeedSample seeds{1};
  bool samples_seeds = false;
  Counts counts{};
  std::vector<BookedSums> sums{};
  std::set<std::string> sumNames{};
  /// Counting is off the main path, where a variation would repeat it.
  std::vector<ROOT::RDF::RResultPtr<ULong64_t>> counting{};
};

EventLoop::EventLoop(const Dataset& dataset, long long begin, long long end)
    : dataset_(dataset), results_(new Results{dataset.frame(), dataset.tree()}), begin_(begin), end_(end) {
  if (end > std::numeric_limits<unsigned>::max()) throw ReadError("it has more than 2^32 entries");
  RNode& node = results_->node;
  // To Range, an end of 0 means the last entry.
  node = end > begin ? RNode(node.Range(static_cast<unsigned>(begin), static_cast<unsigned>(end)))
                     : RNode(node.Range(1).Filter([] { return false; }));
  node = dataset.checkingFriends(node);
}

EventLoop::EventLoop(const ForeignTable& table, long long begin, long long end)
    : results_(new Results{table.frame(begin, end), nullptr}), begin_(begin), end_(end) {}

EventLoop::~EventLoop() = default;

void EventLoop::start(long long fileId, long long sampleId, const std::vector<std::string>& identity,
                      int seedsSampled) {
  using Number = std::function<long long()>;
  RNode& node = results_->node;
  fileId_ = fileId;
  results_->seeds = SeedSample(seedsSampled);
  node = node.Define("Input_file", Number([fileId] { return fileId; }));
  node = node.Define("Input_sample", Number([sampleId] { return sampleId; }));
  node = node.Define("Input_entry", Number([this] { return begin_ + *progress_ - 1; }));
  onBehalfOf("the event's identity", [&] { defineSeed(node, "Input_seed", identity, results_->tree); });
  node = node.Filter([this] { return ++*progress_, true; });
}

void EventLoop::weigh(const std::vector<std::string>& factors, const std::vector<std::string>& scaleFactors,
                      bool zeroIsUnset) {
  RNode& node = results_->node;
  double* const missing = &results_->counts["Input.missing_weights"];
  const char* const product = scaleFactors.empty() ? "Input_weight" : "Input__unscaled";
  onBehalfOf("the event weight", [&] { defineProduct(node, product, factors, results_->tree, missing, zeroIsUnset); });
  if (!scaleFactors.empty()) {
    const auto add = [&sum = results_->counts["Input.unscaled_weights"]](double weight) { sum += weight; };
    results_->counting.push_back(watched(node, product, add).Count());
    std::vector<std::string> all = scaleFactors;
    all.insert(all.begin(), product);
    onBehalfOf("the event weight", [&] { defineProduct(node, "Input_weight", all, results_->tree, missing); });
  }
  node = watched(node, "Input_weight", [](double weight) {
    RootErrors::check();
    if (!std::isfinite(weight)) throw ReadError("the event weight is " + toText(weight));
  });
  countEntries("Input");
}

void EventLoop::copy(const std::string& name, const std::string& column, const std::string& type) {
  defineCopy(results_->node, name, column, results_->tree, type);
}

void EventLoop::copyLength(const std::string& name, const std::string& column) {
  defineLength(results_->node, name, column, results_->tree);
}

void EventLoop::supplyTriggers(const std::vector<std::string>& triggers, const std::vector<std::string>& types) {
  for (std::size_t i = 0; i < triggers.size(); ++i) {
    defineZero(results_->node, triggers[i], types.at(i));
    results_->counts["Input.missing_" + triggers[i]] = results_->counts["Input.missing_triggers"] =
        static_cast<double>(end_ - begin_);
  }
}

void EventLoop::add(const Step& step) {
  if (!results_->unfiltered) results_->unfiltered = results_->node;
  results_->node = step.bookInJob(results_->node, results_->tree);
  if (step.is_variation && results_->tree && results_->tree->GetBranch(step.parameters().front().c_str()))
    results_->tree = nullptr;
  results_->counting.push_back(step.count(results_->node, results_->counts));
  if (step.is_filter) countEntries(step.name);
  if (step.described() && step.described()->draws_random_numbers && step.reads("Input_seed")) sampleSeeds();
  if (!step.described() || !step.described()->type.fill) return;
  for (const std::string& name : results_->sums.emplace_back(step, results_->node).names())
    if (!results_->sumNames.insert(name).second)
      throw ConfigurationError("an earlier algorithm also writes \"" + name + "\"; give one of them a folder");
}

void EventLoop::sampleSeeds() {
  if (std::exchange(results_->samples_seeds, true)) return;
  const auto add = [&seeds = results_->seeds, startsFile = begin_ == 0](double seed) { seeds.add(seed, startsFile); };
  results_->counting.push_back(watched(*results_->unfiltered, "Input_seed", add).Count());
}

std::vector<std::string> EventLoop::variationsOfSums() const {
  std::vector<std::string> names;
  for (const BookedSums& sums : results_->sums)
    names.insert(names.end(), sums.variations().begin(), sums.variations().end());
  return names;
}

std::vector<std::string> EventLoop::variationsOf(const std::string& column) {
  if (!results_->varied) {
    results_->node = results_->node.Define("Output_passes", [] { return true; });
    results_->varied.emplace(*results_->unfiltered, results_->node, progress_);
  }
  return results_->varied->variationsOf(column);
}

void EventLoop::addVaried(const std::string& name, const std::string& column, const std::string& variation) {
  results_->varied->add(name, column, variation);
}

std::string EventLoop::typeOf(const std::string& column) { return columnType(results_->node, column); }

std::string EventLoop::numberTypeOf(const std::string& column) {
  const RootErrors silenced;
  return numberType(results_->node, column, results_->tree);
}

std::string EventLoop::profile(const std::vector<std::string>& columns) {
  std::vector<std::vector<std::string>> entries(columns.size());
  const auto add = [&](const InputColumn& last) {
    auto own = entries.begin();
    for (const InputColumn* const column : membersOfList(last)) {
      double sum = 0, maximum = std::numeric_limits<float>::lowest();
      for (const double value : column->values.values())
        if (std::abs(value) < 1e30) sum += value, maximum = std::max(maximum, value);
      own++->push_back("[" + joined({toText(column->values.size()), toText(sum), toText(maximum)}) + "]");
    }
  };
  const RootErrors errors;
  RNode node = results_->node;
  const std::string list = defineList(node, "Profile", columns, results_->tree);
  node.Foreach(add, {list});
  errors.check();
  std::vector<std::string> profiles;
  for (const auto& own : entries) profiles.push_back("[" + joined(own) + "]");
  return "[" + joined(profiles) + "]";
}

std::string EventLoop::writableTypeOf(const std::string& branch) {
  std::string type;
  TClassEdit::GetNormalizedName(type, typeOf(branch)); // a TTree's UInt_t is an RNTuple's std::uint32_t
  if (holdsNumbers(type, 0)) return type;
  if (const TClass* const known = TClass::GetClass(type.c_str()); known && known->GetTypeInfo()) return type;
  throw ConfigurationError(
      "the branch \"" + branch + "\" is a " + type +
      ", which ROOT cannot write; make it a number or a flat array, such as ROOT::RVecF, or drop it");
}

void EventLoop::run(const std::string& path, const std::vector<std::string>& columns, bool rntuple,
                    std::uintptr_t progress) {
  progress_ = reinterpret_cast<long long*>(progress);
  countEntries("Output");
  RNode written = results_->varied ? results_->varied->nodeWith(columns) : results_->node;
  EventRandom random(fileId_, [this] { return begin_ + *progress_ - 1; });
  const RootErrors errors;
  try {
    if (columns.empty()) results_->counting.back().GetValue();
    else writeEvents(written, path, columns, rntuple);
  } catch (const std::length_error& error) {
    throw ReadError(error.what());
  } catch (const std::bad_array_new_length&) {
    throw ReadError("it is damaged: it gives an array a negative length");
  } catch (const ROOT::RException& error) {
    throw ReadError(firstLine(error.GetError().GetReport()));
  } catch (...) {
    errors.check(); // the cause, where ROOT gave one
    throw;
  }
  errors.check();
  if (*progress_ != end_ - begin_)
    throw ReadError("only " + std::to_string(*progress_) + " of " + std::to_string(end_ - begin_) +
                    " entries can be read");

  writeCounts(path, results_->counts);
  for (BookedSums& sums : results_->sums) sums.write(path);
}

double EventLoop::count(const std::string& name) const { return results_->counts.at(name); }

std::string EventLoop::totals() const {
  std::vector<std::string> members;
  for (const auto& [name, value] : results_->counts) members.push_back(toJson(name) + ": " + toJson(toText(value)));
  return "[{" + joined(members) + "}, " + results_->seeds.text() + "]";
}

void EventLoop::countEntries(const std::string& name) {
  Counts& counts = results_->counts;
  const auto add = [&entries = counts[name + ".entries"], &sum = counts[name + ".weights"],
                    &squares = counts[name + ".squared_weights"]](double weight) {
    entries += 1, sum += weight, squares += weight * weight;
  };
  results_->counting.push_back(watched(results_->node, "Input_weight", add).Count());
}

} // namespace lundframe
