#pragma once

#include "lundframe/framework/book/Dataset.h"
#include "lundframe/framework/book/ForeignTable.h"
#include "lundframe/framework/book/RootErrors.h"
#include "lundframe/framework/book/Step.h"

#include <optional>

namespace lundframe {

/// One pass, on one thread, over consecutive entries of one file. Its methods are called in the order given here.
class EventLoop {
public:
  /// Reads the entries from `begin` to before `end`.
  EventLoop(const Dataset& dataset, long long begin, long long end);
  EventLoop(const ForeignTable& table, long long begin, long long end);
  ~EventLoop();

  /// Books the `Input` columns but for the weight. `identity` is the columns that tell events apart, and
  /// `seedsSampled` the capacity of the SeedSample.
  void start(long long fileId, long long sampleId, const std::vector<std::string>& identity, int seedsSampled = 1);

  /// Makes an input column available under a name that can be a branch of the output, which may be its own. `type` is
  /// the `numberType` to convert it to, if any.
  void copy(const std::string& name, const std::string& column, const std::string& type = "");

  /// Makes the length of an array available, as Snapshot needs it beside the copy of a plain array.
  void copyLength(const std::string& name, const std::string& column);

  /// Gives the value 0 to triggers that this input lacks, and counts its entries under "Input.missing_TRIGGER" and
  /// "Input.missing_triggers". `types` has their `numberType`.
  void supplyTriggers(const std::vector<std::string>& triggers, const std::vector<std::string>& types);

  void add(const Step& step);

  /// Books `Input_weight`, the product of all those columns, and the count of all entries. With scale factors, it also
  /// sums the weights without them. It comes after the steps that define any of the columns, and before every filter.
  /// With `zeroIsUnset`, a factor of 0 counts as no weight at all, but a scale factor of 0 does not.
  void weigh(const std::vector<std::string>& factors, const std::vector<std::string>& scaleFactors, bool zeroIsUnset);

  std::string typeOf(const std::string& column);
  std::string numberTypeOf(const std::string& column);

  /// Runs a loop of its own, and gives JSON: for each column, the size, sum and maximum of each entry's finite values.
  std::string profile(const std::vector<std::string>& columns);

  /// The variations that reach any of the sums.
  std::vector<std::string> variationsOfSums() const;

  /// The variations that change a column, or the filters that its events have to pass. It comes after the last step,
  /// and takes `Output_passes` too, which is true in every event that passes.
  std::vector<std::string> variationsOf(const std::string& column);

  /// Makes a column's value under a variation available to `run`, under another name.
  void addVaried(const std::string& name, const std::string& column, const std::string& variation);

  /// Throws a ConfigurationError for a type that Snapshot would refuse as the loop starts.
  std::string writableTypeOf(const std::string& branch);

  /// Runs the loop and writes the file, with the tree `lund` if there are columns for it. `progress` is the address of
  /// a zeroed counter of entries, for others to watch.
  void run(const std::string& path, const std::vector<std::string>& columns, bool rntuple, std::uintptr_t progress);

  /// After the loop: one of the counts, whose names are as in "Step.counter".
  double count(const std::string& name) const;

  /// After the loop: a JSON list of two objects, the counts as texts and the SeedSample.
  std::string totals() const;

private:
  struct Results;

  void sampleSeeds();
  void countEntries(const std::string& name);

  std::optional<Dataset> dataset_;
  std::unique_ptr<Results> results_;
  long long begin_, end_, fileId_ = 0;
  long long* progress_ = nullptr;
};

} // namespace lundframe
