#pragma once

#include "lundframe/core/JetRadii.h"
#include "lundframe/framework/algorithm.h"

namespace lundframe {

/// How the jets of one event compare with a model's domain. Empty jets are not counted.
struct DomainCounts {
  int inside = 0, outside = 0;
  ReachCounts reach;
};

/// The jets that a model is for, and what a tagger does about all others.
class ModelDomain {
public:
  /// `ptRange` says in words which pt the model has, as in "200 to 7000 GeV".
  ModelDomain(std::string model, std::string ptRange, JetRadii radii, bool extrapolate);

  /// Declares the property `extrapolate` and the counters, for a tagger whose result has the member `domain`.
  template <class Schema> static void describe(Schema& s) {
    using Result = typename Schema::Result;
    s.property("extrapolate", &Schema::Config::extrapolate,
               "Whether to score jets outside the pt range and the jet radii that the model is for.");
    s.counter("in_range", [](const Result& r) { return r.domain.inside; }, "jets within the model's range");
    describeOutside(s);
    const auto measured = [](const Result& r) { return r.domain.reach.measured; };
    const auto narrow = [](const Result& r) { return r.domain.reach.narrow; };
    const auto wide = [](const Result& r) { return r.domain.reach.wide; };
    s.counter("reach_measured", measured, "jets whose extent was measured, since their radius is not stated")
        .onlyForChecks();
    s.counter("narrow", narrow, "of those that end well within the model's radius, as some always do").onlyForChecks();
    s.counter("wide", wide, "of those that extend beyond the model's radius").onlyForChecks();
  }

  /// Declares the counter by which `lundframe evaluate` knows that a jet without a score was not for the model.
  template <class Schema> static void describeOutside(Schema& s) {
    using Result = typename Schema::Result;
    s.counter("outside_range", [](const Result& r) { return r.domain.outside; }, "jets outside the model's range");
  }

  /// Throws a ConfigurationError if the jets are known to have another radius, unless the tagger extrapolates.
  void connect(const Lineage& lineage);

  /// Counts a jet that is not empty, and returns whether it is inside the domain.
  bool admits(const Jets& jets, const Jet& jet, bool hasPtInRange, DomainCounts& counts) const;

  /// Throws a ConfigurationError if hardly any jet got a score, or if the jets' constituents show another radius.
  void review(const Counts& counts) const;

  /// The same for the radius alone, in one file. It waits for more jets, since a job may have thousands of files.
  void reviewFile(const Counts& counts) const;

private:
  void reviewRadius(const Counts& counts) const;
  [[noreturn]] void refuseRadius(const std::string& finding, const std::string& remedy) const;

  std::string model_, ptRange_;
  JetRadii radii_;
  bool extrapolate_;
  double radius_ = 0;
};

} // namespace lundframe
