#include "namedFiles.h"

#include "damage.h"
#include "lundframe/common/BackgroundFile.h"
#include "lundframe/common/ratioFile.h"
#include "lundframe/core/DdtMap.h"
#include "lundframe/core/Reweighting.h"

#include <TF1.h>
#include <TFile.h>
#include <TH3F.h>
#include <TParameter.h>
#include <TTree.h>

namespace lundframe {
namespace {

constexpr const char* ratioHistograms[] = {"ratio_nom", "ratio_sys_tot_up", "ratio_sys_tot_down", "h_bl_ratio",
                                           "mc_nom"};

BackgroundEvents backgroundIn(const char* path) {
  return BackgroundFile{path, "Events", "array_pt", "array_eta", "array_phi", "", "", "array_id", "weight"}.read();
}

/// Writes a ratio of two bins in pt and one in the plane, uncompressed. `spoil` may change each of its numbers.
void writeRatio(const char* path, const std::function<double(double)>& spoil) {
  TFile file(path, "RECREATE", "", 0);
  for (const char* const name : ratioHistograms) {
    TH3F histogram(name, "", 2, 10, 400, 1, 0, 4, 1, -2, 4);
    for (const int bin : {1, 2}) {
      histogram.SetBinContent(bin, 1, 1, std::clamp(spoil(1.1), -1e38, 1e38));
      histogram.SetBinError(bin, 1, 1, spoil(0.1));
    }
    histogram.Write();
  }
  TDirectory* const fits = file.mkdir("pt_extrap");
  static TF1& fit = *new TF1("fit", "[0]+[1]*x", 0, 1); // its formula is compiled only once
  for (const char* const name : {"func_1_1", "func_sys_tot_up_1_1", "func_sys_tot_down_1_1"}) {
    for (const int i : {0, 1}) fit.SetParameter(i, spoil(1)), fit.SetParError(i, spoil(0.1));
    fits->WriteTObject(&fit, name);
  }
  const TParameter<double> covariance("func_covar_1_1", spoil(0.005));
  fits->WriteTObject(&covariance);
}

/// Each event of jets.root counts as a jet, with a quark on its axis.
void reweightWith(const char* path, const Jets& jets) {
  std::vector<HardParticle> quarks;
  for (const Jet& jet : jets) quarks.push_back({jet.axis.eta(), jet.axis.azimuth(), 5});
  const JetWeights weights = Reweighting(ratioFile::read(path), {15, 350, 3})(jets, quarks, 0.8);
  require(weights.reweighted > 10, "too few jets were reweighted");
  for (int jet = 0; jet < weights.values.size(); ++jet)
    for (int value = 0; value <= JetWeights::cell_count; ++value)
      require(std::isfinite(weights.values.at(jet, value)), "a weight is not finite");
  for (const Buffer<float>* numbers : {&weights.stat_toys, &weights.pt_toys, &weights.shares})
    requireFinite(*numbers, "a toy or a share is not finite");
}

/// Replaces, repeats or removes a few pieces of a text, or cuts it short.
std::string garbled(std::string text, Random& random) {
  for (int changes = random.oneOf({0, 1, 1, 3}); changes > 0 && !text.empty(); --changes) {
    const std::size_t at = random.below(text.size());
    const std::string piece = random.oneOf<std::string>(
        {"", " ", "(", "]", "=", ", ", " > ", "-", toText(random.oddNumber(1)), text.substr(at, 9)});
    text.replace(at, random.oneOf<std::size_t>({0, 1, 1, 5, text.npos}), piece);
  }
  return text;
}

} // namespace

void fuzzBackgroundFiles(long first, long rounds) {
  require(backgroundIn("jets.root").events.size() == 40, "background events were lost");
  TFile file("jets.root");
  std::vector<ByteRange> records{recordOf(file, "Events")};
  for (const char* const name : {"array_particles", "array_pt", "array_eta", "array_phi", "array_id", "weight"})
    appendBaskets(*file.Get<TTree>("Events")->GetBranch(name), records);
  fuzz("background", first, rounds, [&](Random& random) {
    damage("jets.root", records, random);
    return isolated([] {
      for (const Particle& particle : embed({}, backgroundIn("damaged.root"), {50}, 1).particles)
        requireFinite(std::array{particle.pt, particle.rapidity, particle.phi}, "an embedded particle is not finite");
    });
  });
}

void fuzzRatioFiles(long first, long rounds) {
  const Jets jets = backgroundIn("jets.root").events;
  writeRatio("ratio.root", [](double usual) { return usual; });
  reweightWith("ratio.root", jets);
  TFile file("ratio.root");
  std::vector<ByteRange> records;
  for (const char* const name : ratioHistograms) records.push_back(recordOf(file, name));
  fuzz("ratio", first, rounds, [&](Random& random) {
    if (random.below(2)) damage("ratio.root", records, random);
    else writeRatio("damaged.root", [&](double usual) { return random.below(8) ? usual : random.oddNumber(usual); });
    return isolated([&] { reweightWith("damaged.root", jets); });
  });
}

void fuzzTexts(long first, long rounds) {
  const std::string map = "lundframe_ddt_map 1\nmistag 0.1 0.01\nscore 0 1\nmass 0 100\npt 200 500 900\n"
                          "quantiles 1 2 3 4 5 6 2 3 4 5 6 7\n";
  const std::string chain = "Spra(variant=spra2) > ConeConstituents(jets=[SoftDrop(beta=1) > Own()], radius=0.4)";
  fuzz("texts", first, rounds, [&](Random& random) {
    const Preprocessing parsed = Preprocessing::parse(garbled(chain, random));
    require(parsed.differenceFrom(Preprocessing::parse("Other()")).size() > 0, "two chains were taken for the same");
    parsed.differenceFrom(Preprocessing::parse(chain));
    try {
      const DdtMap ddt(garbled(map, random));
      for (const double value : {-1e38, 0.0, 3.5, 300.0, 1e38})
        require(!std::isnan(ddt(value, random.uniform(-50, 150), value)), "a decorrelated score is NaN");
      return Outcome::read;
    } catch (const ConfigurationError&) {
      return Outcome::refused;
    }
  });
}

} // namespace lundframe
