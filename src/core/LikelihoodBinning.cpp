#include "lundframe/core/LikelihoodBinning.h"

namespace lundframe {

LikelihoodBinning::Axis::Axis(double from, double to, double width)
    : low(from), step(width), size(std::max(1, static_cast<int>(std::ceil((to - from) / width - 1e-9)))) {}

// The ranges hold what jets of up to 7 TeV and radius 1.5 reach, and belong to the format of stored models.
LikelihoodBinning::LikelihoodBinning(LikelihoodSettings chosen)
    : settings(std::move(chosen)), mass(0, 8, settings.mass_step),
      z(std::log(settings.z_cut), std::log(0.5), settings.z_step), leading_angle(-0.5, 6.5, settings.angle_step),
      angle(-0.6, 8, settings.plane_step), kt(-6, 8, settings.plane_step) {}

double LikelihoodBinning::size() const {
  return ptBins() * (1 + 1.0 * z.size * mass.size + leading_angle.size * (1 + 1.0 * angle.size * kt.size));
}

int LikelihoodBinning::ptBin(double pt) const {
  const auto& edges = settings.pt_edges;
  const auto above = std::upper_bound(edges.begin(), edges.end(), pt);
  return above == edges.end() ? -1 : static_cast<int>(above - edges.begin()) - 1;
}

const Emission* LikelihoodBinning::leadingEmission(Span<const Emission> plane) const {
  for (const Emission& emission : plane)
    if (emission.z > settings.z_cut && emission.kt >= settings.kt_min) return &emission;
  return nullptr;
}

int LikelihoodBinning::leadingCell(const Emission& leading) const {
  return z.bin(std::log(leading.z)) * mass.size + mass.bin(std::log(std::max(leading.mass, 0.0)));
}

int LikelihoodBinning::angleCell(const Emission& leading) const { return leading_angle.bin(-std::log(leading.delta)); }

int LikelihoodBinning::planeCell(const Emission& other) const {
  return angle.bin(-std::log(other.delta)) * kt.size + kt.bin(std::log(other.kt));
}

void LikelihoodBinning::appendCells(const DeclusteredJet& jet, Span<const Emission> plane,
                                    std::vector<int>& cells) const {
  const int bin = ptBin(jet.pt);
  if (jet.status != JetStatus::good || bin < 0) return;
  const Emission* const leading = leadingEmission(plane);
  if (!leading) return cells.push_back(noLeadingCell(bin));
  cells.push_back(leadingTable(bin) + leadingCell(*leading));
  cells.push_back(angleTable(bin) + angleCell(*leading));
  const int table = planeTable(bin, angleCell(*leading));
  for (const Emission& emission : plane)
    if (isOther(emission, leading)) cells.push_back(table + planeCell(emission));
}

} // namespace lundframe
