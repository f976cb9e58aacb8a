#include "lundframe/framework/book/VariedBranches.h"

#include "lundframe/framework/book/columns.h"

#include <ROOT/RDFHelpers.hxx>

#include <optional>

namespace lundframe {

/// Where a column's value was when an event last passed the filters, and which event that was.
struct Sighting {
  const void* address = nullptr;
  long long entries_read = -1;
};

/// An RDataFrame action that keeps a column's Sighting up to date, under one variation.
class SightingAction : public ROOT::Detail::RDF::RActionImpl<SightingAction> {
public:
  using Result_t = int; // the sightings are needed during the loop, before RDataFrame would give out a result
  using Sightings = std::map<std::string, Sighting>;

  SightingAction(Sightings& sightings, std::string_view key, long long* const& entriesRead)
      : sightings_(&sightings), own_(&sightings[variationOf(std::string(key))]), entriesRead_(&entriesRead) {}

  SightingAction MakeNew(void*, std::string_view key) { return {*sightings_, key, *entriesRead_}; }
  void Initialize() {}
  void InitTask(TTreeReader*, unsigned) {}
  void Exec(unsigned, const void* address) { *own_ = {address, **entriesRead_}; }
  void Finalize() {}
  std::shared_ptr<int> GetResultPtr() const { return result_; }
  std::string GetActionName() const { return "NoteAddress"; }

private:
  Sightings* sightings_;
  Sighting* own_;
  long long* const* entriesRead_;
  std::shared_ptr<int> result_ = std::make_shared<int>();
};

/// The actions that watch one column. RDataFrame runs them only while their results are held.
struct VariedBranches::Watch {
  SightingAction::Sightings sightings;
  ROOT::RDF::RResultPtr<int> nominal;
  std::optional<ROOT::RDF::Experimental::RResultMap<int>> varied;
  bool is_varied_branch = false, is_branch = false;
};

std::string variationOf(const std::string& key) { return key.substr(0, key.find(':')); }

std::vector<std::string> variationsAmong(const std::vector<std::string>& keys) {
  std::vector<std::string> names;
  for (const std::string& key : keys)
    if (key != "nominal") names.push_back(variationOf(key));
  return names;
}

VariedBranches::VariedBranches(RNode unfiltered, RNode last, long long* const& entriesRead)
    : written_(std::move(unfiltered)), last_(std::move(last)), entriesRead_(entriesRead) {}

VariedBranches::~VariedBranches() = default;

auto VariedBranches::watchOf(const std::string& column) -> Watch& {
  std::shared_ptr<Watch>& watch = watches_[column];
  if (watch) return *watch;
  watch = std::make_shared<Watch>();
  RNode node = last_;
  defineAddress(node, column + "__place", column);
  watch->nominal =
      node.Book<const void*>(SightingAction(watch->sightings, "nominal", entriesRead_), {column + "__place"});
  watch->varied = ROOT::RDF::Experimental::VariationsFor(watch->nominal);
  return *watch;
}

std::vector<std::string> VariedBranches::variationsOf(const std::string& column) {
  return variationsAmong(watchOf(column).varied->GetKeys());
}

void VariedBranches::add(const std::string& name, const std::string& column, const std::string& variation) {
  Watch& watch = watchOf(column);
  (variation == "nominal" ? watch.is_branch : watch.is_varied_branch) = true;
  added_[name] = [&seen = watch.sightings.at(variation), &entriesRead = entriesRead_] {
    return seen.entries_read == *entriesRead ? seen.address : nullptr;
  };
  defineFromAddress(written_, name, columnType(last_, column), added_[name]);
}

RNode VariedBranches::nodeWith(const std::vector<std::string>& branches) {
  if (added_.empty()) {
    watches_.clear();
    return last_;
  }
  // The input's own columns are there for every event, but for the weight, so that failing events weigh nothing.
  for (const std::string& branch : branches)
    if (added_.count(branch) == 0 && (!written_.HasColumn(branch) || branch == "Input_weight"))
      add(branch, branch, "nominal");
  for (auto& [column, watch] : watches_) {
    if (!watch->is_varied_branch) watch->varied.reset();
    if (!watch->is_varied_branch && !watch->is_branch) watch.reset();
  }
  // RDataFrame runs an event's actions in the order of their booking, so the sightings precede the filling.
  return written_.Filter([this] {
    return std::any_of(added_.begin(), added_.end(), [](const auto& branch) { return branch.second() != nullptr; });
  });
}

} // namespace lundframe
