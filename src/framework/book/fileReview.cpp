#include "lundframe/framework/book/fileReview.h"

#include <atomic>
#include <mutex>

namespace lundframe {
namespace {

class FirstJets {
public:
  explicit FirstJets(const Step& reader) : reader_(reader), counts_(reader.described()->counters.size()) {}

  void add(const void* result) {
    if (passed_) return;
    const std::lock_guard lock(mutex_);
    const auto& counters = reader_.described()->counters;
    bool enough = false;
    for (std::size_t i = 0; i < counters.size(); ++i) {
      counts_[i] += counters[i].getter.get<double>(result);
      enough |= counters[i].name == "jets" && counts_[i] >= jetsToJudge;
    }
    if (!enough) return;
    reader_.review(counts_);
    passed_ = true;
  }

private:
  static constexpr double jetsToJudge = 200;

  const Step reader_;
  std::vector<double> counts_;
  std::mutex mutex_;
  std::atomic<bool> passed_ = false;
};

} // namespace

decltype(Call::observe) bookFileReview(RNode&, const Step& reader) {
  return [first = std::make_shared<FirstJets>(reader)](unsigned, const void* result) { first->add(result); };
}

} // namespace lundframe
