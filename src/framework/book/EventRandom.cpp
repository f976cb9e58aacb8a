#include "lundframe/framework/book/EventRandom.h"

#include "lundframe/core/random.h"

#include <utility>

namespace lundframe {

EventRandom::EventRandom(long long fileId, std::function<long long()> currentEntry)
    : fileId_(fileId), currentEntry_(std::move(currentEntry)), previous_(std::exchange(gRandom, this)) {}

EventRandom::~EventRandom() { gRandom = previous_; }

double EventRandom::Rndm() {
  seedOncePerEvent();
  return TRandom3::Rndm();
}

void EventRandom::RndmArray(int size, float* values) {
  seedOncePerEvent();
  TRandom3::RndmArray(size, values);
}

void EventRandom::RndmArray(int size, double* values) {
  seedOncePerEvent();
  TRandom3::RndmArray(size, values);
}

void EventRandom::SetSeed(ULong_t seed) {
  seededEntry_ = currentEntry_();
  TRandom3::SetSeed(seed);
}

void EventRandom::seedOncePerEvent() {
  if (seededEntry_ == currentEntry_()) return;
  // TRandom3 takes 32 bits, and makes up a seed of its own for 0.
  SetSeed(1 + keyed::draw(fileId_, currentEntry_()) % 0xffffffff);
}

} // namespace lundframe
