#pragma once

#include <TRandom3.h>

#include <functional>

namespace lundframe {

/// While it lives, this is `gRandom`. It starts anew in each event that draws from it, with a seed made of the file's
/// id and the entry, so that the numbers do not depend on how a job is split. An expression may still set its own seed.
class EventRandom : public TRandom3 {
public:
  EventRandom(long long fileId, std::function<long long()> currentEntry);
  EventRandom(const EventRandom&) = delete;
  ~EventRandom() override;

  using TRandom3::Rndm;
  double Rndm() override;
  void RndmArray(int size, float* values) override;
  void RndmArray(int size, double* values) override;
  void SetSeed(ULong_t seed) override;

private:
  void seedOncePerEvent();

  long long fileId_, seededEntry_ = -1;
  std::function<long long()> currentEntry_;
  TRandom* previous_;
};

} // namespace lundframe
