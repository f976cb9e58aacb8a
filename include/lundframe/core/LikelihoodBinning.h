#pragma once

#include "lundframe/core/Declustering.h"

namespace lundframe {

/// What decides the tables of the Lund likelihood (arXiv:1807.04758, section 3.1). The defaults are the paper's.
struct LikelihoodSettings {
  std::vector<double> pt_edges{200, 300, 500, 1000, 2000, 7000};
  double z_cut = 0.025;
  double kt_min = 0;
  double mass_step = 0.025;
  double z_step = 0.2;
  double plane_step = 0.2;
  double angle_step = 0.5;
};

/// Where a jet and its emissions fall in the tables of one class of jets, laid out as one array.
///
/// Each bin of jet pt has, in this order: one cell for jets with no leading emission; the leading emission's
/// (ln z, ln m); its ln 1/Δ; and for each bin of that, the other emissions' (ln 1/Δ, ln kt).
class LikelihoodBinning {
public:
  /// Equal bins, of which the first and last also take what lies beyond them.
  struct Axis {
    Axis(double from, double to, double width);
    int bin(double value) const {
      return value > low ? static_cast<int>(std::min((value - low) / step, size - 1.0)) : 0;
    }

    double low, step;
    int size;
  };

  explicit LikelihoodBinning(LikelihoodSettings settings);

  const LikelihoodSettings settings;
  const Axis mass, z, leading_angle, angle, kt;

  int ptBins() const { return static_cast<int>(settings.pt_edges.size()) - 1; }

  /// −1 outside the edges.
  int ptBin(double pt) const;

  /// The first emission above both cuts, or null.
  const Emission* leadingEmission(Span<const Emission> plane) const;

  bool isOther(const Emission& emission, const Emission* leading) const {
    return &emission != leading && emission.kt >= settings.kt_min;
  }

  int noLeadingCell(int ptBin) const { return ptBin * cellsPerPtBin(); }
  int leadingTable(int ptBin) const { return noLeadingCell(ptBin) + 1; }
  int angleTable(int ptBin) const { return leadingTable(ptBin) + z.size * mass.size; }
  int planeTable(int ptBin, int angleBin) const {
    return angleTable(ptBin) + leading_angle.size + angleBin * angle.size * kt.size;
  }

  // Positions within those tables.
  int leadingCell(const Emission& leading) const;
  int angleCell(const Emission& leading) const;
  int planeCell(const Emission& other) const;

  /// In double, so that a binning too fine for an `int` can be refused.
  double size() const;

  /// Appends the cell of everything that a jet counts towards; nothing if it is unusable or outside the pt edges.
  void appendCells(const DeclusteredJet& jet, Span<const Emission> plane, std::vector<int>& cells) const;

private:
  int cellsPerPtBin() const { return static_cast<int>(size()) / ptBins(); }
};

} // namespace lundframe
