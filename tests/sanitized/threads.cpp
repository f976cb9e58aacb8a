// Books a chain with `define` on a data frame, and compares its results on several threads with those on one.

#include "chain.h"
#include "fuzzing.h"

#include <TROOT.h>
#include <sanitizer/tsan_interface.h>

using namespace lundframe;

// ROOT's libraries are not instrumented, so their own calls of malloc and memcpy would look like races.
extern "C" const char* __tsan_default_options() { return "ignore_noninstrumented_modules=1:halt_on_error=1"; }

// Nor can it be seen that ROOT gives a slot to one thread at a time. Each entry says so below, but these come before
// the first entry of a task and after its last.
extern "C" const char* __tsan_default_suppressions() { return "race:InitSlot\nrace:FinalizeSlot\n"; }

namespace {

constexpr int entries = 1500, threads = 4;

template <class T> ROOT::RVec<T> randomColumn(ULong64_t entry, int column, double low, double high) {
  Random random(4 * entry + column);
  ROOT::RVec<T> values(entry % 40);
  for (T& value : values) value = static_cast<T>(random.uniform(low, high));
  return values;
}

/// For each entry, the sum of a branch of each step.
std::vector<double> digests(const Chain& chain) {
  std::vector<double> sums(entries);
  char slots[threads];
  ROOT::RDataFrame root(entries);
  RNode node = root.Filter(
      [&](unsigned slot) {
        __tsan_acquire(&slots[slot]);
        return true;
      },
      {"rdfslot_"});
  const auto column = [&](const char* name, auto make) {
    node = node.Define(name, std::function<decltype(make(0))(ULong64_t)>(make), {"rdfentry_"});
  };
  column("pt", [](ULong64_t entry) { return randomColumn<float>(entry, 0, 1, 60); });
  column("eta", [](ULong64_t entry) { return randomColumn<float>(entry, 1, -0.5, 0.5); });
  column("phi", [](ULong64_t entry) { return randomColumn<float>(entry, 2, -0.5, 0.5); });
  column("tags", [](ULong64_t entry) { return randomColumn<int>(entry, 3, 0, 25); });

  for (const Step& step : chain.steps) {
    node = define(node, step);
    const auto& outputs = step.described()->outputs;
    const auto floats = std::find_if(outputs.begin(), outputs.end(),
                                     [](const Output& output) { return output.type == "ROOT::VecOps::RVec<float>"; });
    if (floats == outputs.end()) continue;
    const auto add = [&](ULong64_t entry, const ROOT::RVecF& values) {
      sums[entry] += ROOT::VecOps::Sum(values);
      return true;
    };
    node = node.Filter(add, {"rdfentry_", step.name + "_" + floats->name});
  }
  // RDataFrame does each entry's actions in the order of their booking.
  auto passed = node.Count();
  for (char& slot : slots) __tsan_release(&slot);
  root.Foreach([&](unsigned slot) { __tsan_release(&slots[slot]); }, {"rdfslot_"});
  for (char& slot : slots) __tsan_acquire(&slot);
  require(*passed > entries / 2, "too few entries reached the end of the chain");
  return sums;
}

} // namespace

int main() {
  Chain chain;
  chain.addAnalysis(chain.add<JetReader>("Jet", {}, "pt=pt eta=eta phi=phi pdg_id=tags"));
  const std::vector<double> alone = digests(chain);
  ROOT::EnableImplicitMT(threads);
  require(digests(chain) == alone, "the results depend on the threads");
  std::printf("%d entries on %u threads\n", entries, ROOT::GetThreadPoolSize());
}
