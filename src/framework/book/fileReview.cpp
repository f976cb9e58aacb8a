#include "lundframe/framework/book/fileReview.h"

#include "lundframe/framework/book/columns.h"

#include <cmath>
#include <cstdio>
#include <mutex>
#include <set>

namespace lundframe {
namespace {

/// Sums a step's counts for each file of an event loop, and reviews them while the loop runs.
///
/// RDataFrame cannot pass on an exception from the end of its loop. A file is therefore reviewed as soon as it is known
/// to be complete, and before that each time that the number of its jets has doubled, or of its events where the
/// step counts no jets. A filter hides the end of a file, so one that fails with too few jets to be sure gets a
/// warning.
class FileReview {
public:
  FileReview(const Step& step, unsigned slots) : step_(step), counters_(step_.described()->counters), tasks_(slots) {
    while (jets_ < counters_.size() && counters_[jets_].name != "jets") ++jets_;
  }

  void startTask(unsigned slot, const ROOT::RDF::RSampleInfo& sample) {
    const std::lock_guard lock(mutex_);
    Task next{sample.AsString(), sample.EntryRange().first, sample.NEntries(), Values(counters_.size())};
    // Other slots may still be reading the file that this one leaves.
    if (Task ended = std::exchange(tasks_[slot], std::move(next)); ended.has_news) review(ended, tasks_.size() == 1);
  }

  void add(unsigned slot, const void* result) {
    Task& task = tasks_[slot];
    task.counts.resize(counters_.size());
    for (std::size_t i = 0; i < counters_.size(); ++i) task.counts[i] += counters_[i].getter.get<double>(result);
    task.has_news = true;
    const bool complete = ++task.calls == task.entries;
    const bool countsJets = jets_ < counters_.size();
    const double seen = countsJets ? task.counts[jets_] : static_cast<double>(task.calls);
    const bool isEarly = seen < fewestToRefuse;
    if (!complete && (seen < task.next_review || (isEarly && !countsJets))) return;
    task.next_review = isEarly ? seen + 1 : 2 * seen;
    const std::lock_guard lock(mutex_);
    if (isEarly && !complete) warnIfRefused(task.file, task.counts);
    else review(task, complete);
  }

private:
  using Values = std::vector<double>;

  static constexpr double fewestToRefuse = 10;

  /// The range of entries that one slot is reading. Only that slot touches it.
  struct alignas(64) Task {
    std::string file{};
    ULong64_t begin = 0, entries = 0;
    Values counts{};
    ULong64_t calls = 0;
    double next_review = 1;
    bool has_news = false;
  };

  /// A task's counts replace those that it gave earlier, in this loop or in a previous one.
  void review(Task& task, bool complete) {
    task.has_news = false;
    std::map<ULong64_t, Values>& ranges = files_[task.file];
    ranges[task.begin] = task.counts;
    Values total(counters_.size());
    for (const auto& range : ranges)
      for (std::size_t i = 0; i < total.size(); ++i) total[i] += range.second[i];
    if (!complete && mayBeChance(total)) warnIfRefused(task.file, total);
    else reviewFile(task.file, total);
  }

  void reviewFile(const std::string& file, const Values& counts) const {
    if (file.empty()) step_.reviewFile(counts);
    else onBehalfOf("the input " + file, [&] { step_.reviewFile(counts); });
  }

  /// Warns once for each file. It does not use ROOT's warnings, which Python may turn into errors within the loop.
  void warnIfRefused(const std::string& file, const Values& counts) {
    try {
      reviewFile(file, counts);
    } catch (const ConfigurationError& error) {
      if (warned_.insert(file).second)
        std::fprintf(stderr, "lundframe: warning: a job would refuse a file of the jets read so far: %s\n",
                     error.what());
    }
  }

  /// The first n jets of a good file may fail by chance. They would pass with 3 √n more good ones, which is three
  /// standard deviations for a review that asks for a majority.
  bool mayBeChance(Values counts) const {
    constexpr double enoughJets = 200;
    if (jets_ == counts.size() || counts[jets_] >= enoughJets) return false;
    counts[jets_] += std::max(3 * std::sqrt(counts[jets_]), 1.0);
    try {
      step_.reviewFile(counts);
      return true;
    } catch (const ConfigurationError&) {
      return false;
    }
  }

  const Step step_;
  const std::vector<Description::Counter>& counters_;
  std::size_t jets_ = 0; ///< The position of the counter of jets.
  std::vector<Task> tasks_;
  std::mutex mutex_;
  std::map<std::string, std::map<ULong64_t, Values>> files_; ///< The counts by file, and by a range's first entry.
  std::set<std::string> warned_;
};

} // namespace

decltype(Call::observe) bookFileReview(RNode& node, const Step& step) {
  const auto review = std::make_shared<FileReview>(step, node.GetNSlots());
  onEachSample(node,
               [review](unsigned slot, const ROOT::RDF::RSampleInfo& sample) { review->startTask(slot, sample); });
  return [review](unsigned slot, const void* result) { review->add(slot, result); };
}

} // namespace lundframe
