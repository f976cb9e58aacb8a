#pragma once

#include "lundframe/core/Jets.h"
#include "lundframe/framework/algorithm.h"

namespace lundframe {

/// A branch with one value for each of `rows`.
template <class T, class Rows, class Function> Array<T> tabulate(const Rows& rows, Function function) {
  Array<T> values(rows.size());
  T* next = values.data();
  for (const auto& row : rows) *next++ = static_cast<T>(function(row));
  return values;
}

/// The branches of every algorithm whose result is Jets.
template <class Schema> void describeJetOutputs(Schema& s) {
  const auto add = [&](const char* name, auto getter, const char* doc) { s.output(name, getter, doc).perJet(); };
  add(
      "pt", [](const Jets& jets) { return tabulate<float>(jets, [](const Jet& jet) { return jet.pt(); }); },
      "pt of the summed constituents, in GeV.");
  add(
      "eta", [](const Jets& jets) { return tabulate<float>(jets, [](const Jet& jet) { return jet.momentum.eta(); }); },
      "Their pseudorapidity.");
  add(
      "phi",
      [](const Jets& jets) {
        return tabulate<float>(jets, [](const Jet& jet) { return std::atan2(jet.momentum.py, jet.momentum.px); });
      },
      "Their azimuth, from -pi to pi.");
  add(
      "mass",
      [](const Jets& jets) { return tabulate<float>(jets, [](const Jet& jet) { return jet.momentum.mass(); }); },
      "Their mass in GeV; negative where its square is.");
  add(
      "nConstituents", [](const Jets& jets) { return tabulate<int>(jets, [](const Jet& jet) { return jet.size; }); },
      "Their number.");
  add(
      "status", [](const Jets& jets) { return tabulate<int>(jets, [](const Jet& jet) { return jet.status; }); },
      "0: good. Otherwise why it is empty: 1, no constituents; 2, a momentum that is not finite; 3, a broken link.");
}

LUNDFRAME_PRECOMPILED(CallNode<Jets, Jets>);
LUNDFRAME_PRECOMPILED(OutputNode<Jets, Array<float>>);
LUNDFRAME_PRECOMPILED(OutputNode<Jets, Array<int>>);
LUNDFRAME_PRECOMPILED(CountNode<Jets>);

} // namespace lundframe
