#include "damage.h"

#include <TBasket.h>
#include <TBranch.h>
#include <TFile.h>
#include <TKey.h>

#include <fstream>
#include <map>
#include <sstream>

void damage(const char* path, const std::vector<ByteRange>& records, Random& random) {
  std::ostringstream whole;
  whole << std::ifstream(path, std::ios::binary).rdbuf();
  std::string bytes = whole.str();
  const auto [begin, size] = records[random.below(records.size())];
  for (int changes = random.oneOf({1, 1, 2, 8}); changes > 0; --changes) {
    const int step = random.below(std::min(size, random.oneOf({40LL, 150LL, 600LL, size})));
    char& byte = bytes.at(random.below(2) ? begin + step : begin + size - 1 - step);
    byte = static_cast<char>(random.oneOf({0, 1, 0x7f, 0xff, byte + 1, byte - 1, random.below(256)}));
  }
  std::ofstream("damaged.root", std::ios::binary) << bytes;
}

ByteRange recordOf(TFile& file, const char* name) {
  return {file.GetKey(name)->GetSeekKey(), file.GetKey(name)->GetNbytes()};
}

void fuzz(const char* subject, long first, long rounds, const std::function<Outcome(Random&)>& round) {
  std::map<Outcome, long> tally;
  for (long seed = first; seed < first + rounds; ++seed) {
    Random random(seed);
    ++tally[round(random)];
  }
  std::printf("%s: %ld read, %ld refused, and ROOT crashed on %ld\n", subject, tally[Outcome::read],
              tally[Outcome::refused], tally[Outcome::root_crashed]);
  require(rounds < 50 || std::min(tally[Outcome::read], tally[Outcome::refused]) > rounds / 10,
          "too few files were read, or too few refused");
}

void appendBaskets(TBranch& branch, std::vector<ByteRange>& records) {
  constexpr int sizes = 17;
  for (int i = 0; i < branch.GetWriteBasket(); ++i) {
    const TBasket& basket = *branch.GetBasket(i);
    records.push_back({basket.GetSeekKey(), basket.GetNbytes()});
    records.push_back({basket.GetSeekKey() + basket.GetKeylen() - sizes, sizes});
  }
}
