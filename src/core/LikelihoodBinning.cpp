#include "lundframe/core/LikelihoodBinning.h"

namespace lundframe {

LikelihoodBinning::Axis::Axis(double from, double to, double width)
    : low(from), step(width), size(std::max(1, static_cast<int>(std::ceil((to - from) / width - 1e-9)))) {}

// The ranges hold what jets of up to 7 TeV and radius 1.5 reach, and belong to the format of stored models.
LikelihoodBinning::LikelihoodBinning(LikelihoodSettings chosen)
    : settings(std::move(chosen)), mass(0, 8, settings.mass_window.empty() ? settings.mass_step : 4),
      z(std::log(settings.z_cut), std::log(0.5), settings.z_step), leading_angle(-0.5, 6.5, settings.angle_step),
      angle(-0.6, 8, settings.plane_step), kt(-6, 8, settings.plane_step), primary_score(-12, 8, 0.25),
      secondary_score(-5, 3, 0.25) {}

double LikelihoodBinning::size() const {
  const double planes = 1.0 * leading_angle.size * angle.size * kt.size;
  const double secondary = settings.secondary ? planes + primary_score.size * secondary_score.size : 0;
  return ptBins() * (1 + 1.0 * z.size * mass.size + leading_angle.size + planes + secondary);
}

int LikelihoodBinning::ptBin(double pt) const {
  const auto& edges = settings.pt_edges;
  const auto above = std::upper_bound(edges.begin(), edges.end(), pt);
  return above == edges.end() ? -1 : static_cast<int>(above - edges.begin()) - 1;
}

int LikelihoodBinning::leadingCell(const Emission& leading) const {
  const std::vector<double>& window = settings.mass_window;
  const int massBin = window.empty() ? mass.bin(std::log(std::max(leading.mass, 0.0)))
                                     : leading.mass > window.front() && leading.mass < window.back();
  return z.bin(std::log(leading.z)) * mass.size + massBin;
}

int LikelihoodBinning::angleCell(const Emission& leading) const { return leading_angle.bin(-std::log(leading.delta)); }

int LikelihoodBinning::planeCell(double delta, double transverse) const {
  return angle.bin(-std::log(delta)) * kt.size + kt.bin(std::log(transverse));
}

void LikelihoodBinning::appendCells(const Declustering& jets, const DeclusteredJet& jet,
                                    std::vector<int>& cells) const {
  const int bin = ptBin(std::sqrt(jet.axis.pt2()));
  if (jet.status != JetStatus::good || bin < 0) return;
  const Emission* const leading = settings.choose(jets.primaryPlane(jet));
  if (!leading) return cells.push_back(noLeadingCell(bin));
  const int angleBin = angleCell(*leading);
  cells.push_back(leadingTable(bin) + leadingCell(*leading));
  cells.push_back(angleTable(bin) + angleBin);
  for (const Emission& emission : jets.primaryPlane(jet))
    if (isOther(emission, leading)) cells.push_back(planeTable(bin, angleBin) + planeCell(emission.delta, emission.kt));
  if (!settings.secondary) return;
  settings.forSecondaries(jets.tree(jet), *leading, [&](double delta, double transverse) {
    cells.push_back(secondaryTable(bin, angleBin) + planeCell(delta, transverse));
  });
}

} // namespace lundframe
