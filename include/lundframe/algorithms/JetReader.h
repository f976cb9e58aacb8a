#pragma once

#include "lundframe/common/ReaderConfig.h"
#include "lundframe/common/jetOutputs.h"
#include "lundframe/framework/describe/InputColumn.h"

namespace lundframe {

/// Builds jets from the columns that its properties name, which may have any numeric types, and checks each jet.
class JetReader {
public:
  using Config = ReaderConfig;
  using Result = Jets;

  template <class Schema> static void describe(Schema& s) {
    Config::describe(s);
    s.findsJets();
    s.leavesTaggersAlone();
    describeJetOutputs(s);
    s.output("closure", &closures,
             "The summed pt over the stored raw pt, also of a jet that failed a check; 0 where it is unknown.")
        .onlyWith("write_closure", s.config().write_closure);

    const auto with = [](auto value) { return [value](const Jets& jets) { return count(jets, value); }; };
    const auto noted = [](auto member) { return [member](const Jets& jets) { return jets.counts.*member; }; };
    s.counter("jets", &Jets::size, "jets");
    s.counter("photons", with(Kind::photon), "photons among their constituents").onlyForChecks();
    if (s.config().needs_photons)
      s.counter("neutral_hadrons", with(Kind::neutral_hadron), "neutral hadrons among their constituents")
          .onlyForChecks();
    s.counter("empty", with(JetStatus::empty), "jets with no constituents").countsFaults();
    s.counter("not_finite", with(JetStatus::not_finite), "jets with a momentum that is not finite").countsFaults();
    s.counter("wholly_not_finite", noted(&ReadingCounts::wholly_not_finite), "jets with no finite constituent");
    s.counter("broken_link", with(JetStatus::broken_link), "jets with a link to a missing particle").countsFaults();
    s.counter("suspect_links", with(JetStatus::suspect_links), "jets rejected for a bad link elsewhere in their event")
        .countsFaults();
    s.counter("wrong_pt", with(JetStatus::wrong_pt), "jets rejected for contradicting their stored pt");
    s.counter("wrong_axis", with(JetStatus::wrong_axis), "jets rejected for contradicting their stored axis")
        .countsFaults();
    s.counter("too_wide", with(JetStatus::too_wide), "jets rejected for being wider than width_limit").countsFaults();
    s.counter("above_pt_limit", with(JetStatus::above_pt_limit), "jets rejected for being above pt_limit")
        .countsFaults();
    s.counter("below_pt_floor", with(JetStatus::below_pt_floor), "jets rejected for being below pt_floor")
        .countsFaults();
    s.counter("dropped_particles", noted(&ReadingCounts::dropped_particles),
              "particles dropped for having no pt, weight or energy");
    s.counter("stray_links", noted(&ReadingCounts::stray_links), "links that belong to no stored jet or particle");
    s.counter("bad_link_events", noted(&ReadingCounts::has_bad_link), "events with a broken or stray link");
    s.counter("closure_low", noted(&ReadingCounts::closure_low), "jets well below their stored pt").countsFaults();
    s.counter("closure_high", noted(&ReadingCounts::closure_high), "jets well above their stored pt").countsFaults();
    if (!s.config().closure_pt.empty())
      s.counter("miscalibrated", noted(&ReadingCounts::miscalibrated), "jets beyond calibration_limit");
    s.counter("only_jet_particles", noted(&ReadingCounts::has_only_jet_particles),
              "events with no particle outside the stored jets");
    s.treatsJetsAlone();
  }

  explicit JetReader(const Config& config) : JetReader(validated<JetReader>(config), Validated{}) {}
  ~JetReader();

  const std::vector<std::string>& columns() const;

  void connect(Lineage& lineage) const;

  /// `last` is the last member of the list of `columns()`.
  Result operator()(const InputColumn& last) const;

  /// Throws a ConfigurationError if most of a file's jets fail in one way, which shows that the file does not fit the
  /// properties. One or two odd jets are no such proof, unless they are in the wrong unit or wholly NaN.
  void reviewFile(const Counts& counts) const;

private:
  struct Validated {};
  class Bindings;

  JetReader(const Config& config, Validated);

  static Array<float> closures(const Jets& jets);
  static int count(const Jets& jets, Kind kind);
  static int count(const Jets& jets, JetStatus status);

  std::shared_ptr<const Bindings> bindings_;
};

LUNDFRAME_PRECOMPILED(Describer<JetReader, Binding>);
LUNDFRAME_PRECOMPILED(ObservedNode<Jets, InputColumn>);

} // namespace lundframe
