#pragma once

#include "lundframe/core/LeadingRule.h"

namespace lundframe {

/// The settings that decide the tables of the Lund likelihood (arXiv:1807.04758, section 3.1). The defaults are the
/// paper's.
struct LikelihoodSettings : LeadingRule {
  std::vector<double> pt_edges{200, 300, 500, 1000, 2000, 7000};
  double mass_step = 0.025;
  double z_step = 0.2;
  double plane_step = 0.2;
  double angle_step = 0.5;
  std::vector<double> mass_window; ///< If not empty, the leading mass has two bins: between these ends, and beyond.
  bool secondary = false;          ///< Whether the leading emission's own plane counts too (appendix B).
};

/// Where a jet and its emissions fall in the tables of one class of jets, laid out as one array.
///
/// Each bin of jet pt has, in this order: one cell for jets with no leading emission; the leading emission's
/// (ln z, ln m); its ln 1/Δ; and for each bin of that, the other emissions' (ln 1/Δ, ln kt). With `secondary`
/// there follow the same planes for the leading emission's own emissions, and a map of the two log-likelihoods.
class LikelihoodBinning {
public:
  /// Equal bins, of which the first and last also take what lies beyond them.
  struct Axis {
    Axis(double from, double to, double width);
    int bin(double value) const {
      return value > low ? static_cast<int>(std::min((value - low) / step, size - 1.0)) : 0;
    }
    double centre(int bin) const { return low + (bin + 0.5) * step; }

    double low, step;
    int size;
  };

  explicit LikelihoodBinning(LikelihoodSettings settings);

  const LikelihoodSettings settings;
  const Axis mass, z, leading_angle, angle, kt, primary_score, secondary_score;

  /// Python reads the edges through this, since cppyy cannot bind `settings`, a struct that has a base.
  double ptEdge(int edge) const { return settings.pt_edges.at(edge); }
  int ptBins() const { return static_cast<int>(settings.pt_edges.size()) - 1; }

  /// Returns −1 outside the edges.
  int ptBin(double pt) const;

  bool isOther(const Emission& emission, const Emission* leading) const {
    return &emission != leading && emission.kt >= settings.kt_min;
  }

  int noLeadingCell(int ptBin) const { return ptBin * cellsPerPtBin(); }
  int leadingTable(int ptBin) const { return noLeadingCell(ptBin) + 1; }
  int angleTable(int ptBin) const { return leadingTable(ptBin) + z.size * mass.size; }
  int planeTable(int ptBin, int angleBin) const {
    return angleTable(ptBin) + leading_angle.size + angleBin * angle.size * kt.size;
  }
  int secondaryTable(int ptBin, int angleBin) const { return planeTable(ptBin, leading_angle.size + angleBin); }
  int mapTable(int ptBin) const { return secondaryTable(ptBin, leading_angle.size); }

  // These give positions within those tables.
  int leadingCell(const Emission& leading) const;
  int angleCell(const Emission& leading) const;
  int planeCell(double delta, double transverse) const;
  int mapCell(double primary, double secondary) const {
    return primary_score.bin(primary) * secondary_score.size + secondary_score.bin(secondary);
  }

  /// The number of cells. It is a double, so that a binning too fine for an `int` can be refused.
  double size() const;

  /// Appends the cell of everything that a jet counts towards, except the map. It appends nothing if the jet is empty
  /// or the pt of its axis is outside the edges.
  void appendCells(const Declustering& jets, const DeclusteredJet& jet, std::vector<int>& cells) const;

private:
  int cellsPerPtBin() const { return static_cast<int>(size()) / ptBins(); }
};

} // namespace lundframe
