#include "reading.h"

namespace lundframe {
namespace {

/// The fewest failures that can show a file to be wrong. Good files have one or two, and any part of one must pass.
constexpr double fewestFailures = 3;

void reviewLinks(const Counts& counts) {
  if (counts.at("bad_link_events") < fewestFailures) return;
  const double jets = counts.at("jets"), broken = counts.at("broken_link");
  if (jets == 0) throw ConfigurationError("every link leads to a jet that is not stored: check jet_index and jet_pt");
  refuseIfMost(broken, jets, 1,
               "link to particles that are not there: the links belong to another collection, or it was not saved");
  refuseIfMost(broken + counts.at("suspect_links"), jets, 1,
               "are in events with a link to a jet or a particle that is not stored: if jets or particles were "
               "removed, the links must be renumbered");
}

/// `filled` is the number of jets whose constituents could be read.
void reviewAgreement(const Counts& counts, double filled, const ReaderConfig& config) {
  const double wide = counts.at("too_wide"), offPt = counts.at("wrong_pt"), offAxis = counts.at("wrong_axis");
  const double high = counts.at("closure_high"), low = counts.at("closure_low");
  const std::string areWide = "are no jets, since their constituents are spread wider than width_limit, " +
                              toText(config.width_limit) + ": check the angles and the links, or raise the limit";
  const std::string areOffAxis = "are further from their stored axis than axis_tolerance, " +
                                 toText(config.axis_tolerance) + ": check the angles and the links, or raise it";
  refuseIfMost(wide, filled, fewestFailures, areWide);
  if (config.calibrated && config.closure_pt.empty() && config.jet_raw_factor.empty())
    refuseIfMost(
        high + low, filled, fewestFailures,
        "fail the closure. If their stored pt has a calibration that jet_raw_factor does not undo, name the pt "
        "before that calibration in closure_pt, or raise closure_tolerance from " +
            toText(config.closure_tolerance));
  refuseIfMost(high + low, filled, fewestFailures,
               std::string("fail the closure: their constituents sum to ") +
                   (high > low ? "more than the stored pt. Weights such as PUPPI's may be missing"
                               : "less than the stored pt. Weights may be applied that the jets did not have") +
                   ", or the links or units are wrong. If the stored jets are calibrated, set closure_pt to their pt "
                   "before that, or raise closure_tolerance from " +
                   toText(config.closure_tolerance));
  if (const auto found = counts.find("miscalibrated"); found != counts.end())
    refuseIfMost(found->second, filled, fewestFailures,
                 "have a " + (config.jet_pt.empty() ? config.jet_px : config.jet_pt) + " that is no calibration of " +
                     config.closure_pt + ": it must have a value for each of the same jets, in the same unit, and " +
                     "within a factor of calibration_limit, " + toText(config.calibration_limit));
  refuseIfMost(offAxis, filled, fewestFailures, areOffAxis);
  refuseIfMost(wide + offPt + offAxis, filled, fewestFailures,
               "are too wide, or contradict their stored pt or axis: check the angles and the links");
}

} // namespace

void reviewReading(const ReaderConfig& config, const Counts& counts) {
  const double jets = counts.at("jets"), empty = counts.at("empty"), notFinite = counts.at("not_finite");
  const double filled = jets - empty - notFinite - counts.at("broken_link");
  reviewLinks(counts);
  const std::string areNotFinite = "have momenta that are not finite: check the columns";
  refuseIfMost(notFinite, jets, fewestFailures, areNotFinite);
  refuseIfMost(counts.at("wholly_not_finite"), jets - empty, 1, areNotFinite);
  constexpr double fewestEmptyJets = 5; // some files store the constituents of central or matched jets only
  if (filled == 0) refuseIfMost(empty, jets, fewestEmptyJets, "have no constituents: check the links and the weights");

  refuseIfMost(counts.at("above_pt_limit"), filled, 1,
               "are above " + toText(config.pt_limit) +
                   " GeV: if the file is in MeV, set unit, and give files in "
                   "different units a job each; otherwise raise pt_limit");
  refuseIfMost(counts.at("below_pt_floor"), filled, 1,
               "are too soft to be in MeV: if the file is in GeV, set unit, and give files in different units a job "
               "each; otherwise lower pt_floor from " +
                   toText(config.pt_floor));
  refuseIfMost(counts.at("only_jet_particles"), filled, 1,
               "have no particle outside the stored jets, so the file does not hold whole events: read its stored "
               "jets, or make it with `simulate --whole-events` or PFNano's allPF",
               "events");
  reviewAgreement(counts, filled, config);

  constexpr double fewestNeutrals = 10;
  if (config.needs_photons && ReaderConfig::has(config.pdg_id, 0) && counts.at("photons") == 0 &&
      counts.at("neutral_hadrons") >= fewestNeutrals)
    throw ConfigurationError("no particle is a photon, so " + joined(config.pdg_id) +
                             " was never filled: set pdg_id to \"\", or give this file a job of its own");
}

} // namespace lundframe
