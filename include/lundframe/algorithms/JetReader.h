#pragma once

#include "lundframe/common/ReaderConfig.h"
#include "lundframe/common/jetOutputs.h"
#include "lundframe/framework/describe/InputColumn.h"

namespace lundframe {

/// Builds jets from the columns that its properties name, of whatever numeric types.
class JetReader {
public:
  using Config = ReaderConfig;
  using Result = Jets;

  template <class Schema> static void describe(Schema& s) {
    Config::describe(s);
    s.leavesTaggersAlone();
    describeJetOutputs(s);
    s.output("closure", &closures, "pt over the stored raw pt; 0 where that is unknown.")
        .onlyWith("write_closure", s.config().write_closure);

    const auto with = [](auto value) { return [value](const Jets& jets) { return count(jets, value); }; };
    s.counter("jets", &Jets::size, "jets");
    s.counter("photons", with(Kind::photon), "photons among their constituents");
    s.counter("empty", with(JetStatus::empty), "jets with no constituents");
    s.counter("not_finite", with(JetStatus::not_finite), "jets with a momentum that is not finite");
    s.counter("broken_link", with(JetStatus::broken_link), "jets with a link to a missing particle");
    s.counter("dropped_particles", &Jets::dropped_particles, "particles dropped for having no pt, weight or energy");
    s.counter("stray_links", &Jets::stray_links, "links to jets that are not stored");
    s.counter("closure_low", with(Closure::low), "jets well below their stored pt");
    s.counter("closure_high", with(Closure::high), "jets well above their stored pt");
    s.counter("above_pt_limit", with(Closure::above_limit), "jets above pt_limit");
  }

  explicit JetReader(const Config& config) : JetReader(validated<JetReader>(config), Validated{}) {}
  ~JetReader();

  const std::vector<std::string>& columns() const;

  void connect(Lineage& lineage) const;

  /// `last` ends the list of `columns()`.
  Result operator()(const InputColumn& last) const;

  /// Most jets failing in one way means a wrong description of the file, not odd jets.
  void review(const Counts& counts) const;

private:
  struct Validated {};
  class Bindings;

  JetReader(const Config& config, Validated);

  static Array<float> closures(const Jets& jets);
  static int count(const Jets& jets, Kind kind);
  static int count(const Jets& jets, JetStatus status);
  static int count(const Jets& jets, Closure closure);

  std::shared_ptr<const Bindings> bindings_;
};

LUNDFRAME_PRECOMPILED(ReaderNode<Jets, InputColumn>);

} // namespace lundframe
