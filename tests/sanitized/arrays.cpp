#include "arrays.h"

#include "fuzzing.h"
#include "lundframe/algorithms/JetReader.h"
#include "lundframe/framework/arrays/ArrayBinding.h"
#include "lundframe/framework/arrays/ArrayChain.h"

#include <cstring>

namespace lundframe {
namespace {

/// Takes a result, a number and an array, and gives each jet the sum of its particles' marks times the number.
struct MarkSums {
  struct Config {};
  struct Result {
    std::vector<double> sums;
  };

  template <class Schema> static void describe(Schema& s) { s.output("sum", &Result::sums, ""); }

  explicit MarkSums(Config) {}

  Result operator()(const Jets& jets, double factor, const std::vector<int>& marks) const {
    Result result;
    for (const Jet& jet : jets) {
      double& sum = result.sums.emplace_back(0);
      for (const Particle& particle : jets.constituents(jet)) sum += factor * *particle.valueIn(marks, "marks");
    }
    return result;
  }
};

} // namespace

void checkArrayChain(long seed) {
  constexpr int events = 300;
  Random random(seed);
  std::vector<std::int64_t> jetOffsets{0}, particleOffsets{0};
  std::vector<std::uint8_t> factors, marks;
  std::vector<double> expected;
  for (int event = 0; event < events; ++event) {
    factors.push_back(random.below(5));
    for (int jets = random.below(4); jets > 0; --jets) {
      expected.push_back(0);
      for (int particles = random.below(9); particles > 0; --particles)
        expected.back() += factors.back() * marks.emplace_back(1 + random.below(200));
      particleOffsets.push_back(marks.size());
    }
    jetOffsets.push_back(expected.size());
  }
  const std::vector<float> angles(marks.size(), 0.1f);

  static const AlgorithmType reader = eraseTypes<JetReader, ArrayBinding>(),
                             sums = eraseTypes<MarkSums, ArrayBinding>();
  JetReader::Config layout;
  layout.pt = {"marks"}, layout.eta = layout.phi = {"angles"};
  ArrayChain chain;
  chain.add("Jet", Description(reader, &layout), {});
  chain.add("Marks", Description(sums), {"Jet", "factors", "marks"});
  const auto ofParticles = [&](Column values) {
    return EventColumn{values, jetOffsets.data(), particleOffsets.data()};
  };
  const ArrayChain::Filled filled =
      chain.run(events, {ofParticles(marks), ofParticles(angles), {factors}}, {"Marks_sum"});

  const std::vector<char>& bytes = filled.branches[0].bytes;
  require(filled.counts[0][0] == expected.size() && bytes.size() == sizeof(double) * expected.size() &&
              std::memcmp(bytes.data(), expected.data(), bytes.size()) == 0,
          "a chain on arrays gives wrong values");
}

} // namespace lundframe
