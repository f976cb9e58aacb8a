#pragma once

#include "lundframe/core/softDrop.h"

// Each groomer keeps some subjets of a jet's tree. For e+e-, |p| takes the place of pt and the angle θ that of Δ.
namespace lundframe {

/// Drops each jet's softer prongs until a splitting passes (arXiv:1402.2657). If none does, the jet is left with one
/// particle, or with none if `tagging` is set.
Jets softDrop(const Declustering& jets, const SoftDropCondition& condition, bool tagging);

/// Undoes the widest merger in any branch, and drops its softer prong if it fails, until `passes` have passed; −1 sets
/// no limit. With `dynamicRadius`, the Δ of the last that passed above a subjet is its R0 (arXiv:1804.03657).
Jets recursiveSoftDrop(const Declustering& jets, const SoftDropCondition& condition, int passes, bool dynamicRadius);

/// Keeps the subjet on the primary plane whose splitting has the largest z (1 − z) pt Δ^a (arXiv:1911.00375).
Jets groomDynamically(const Declustering& jets, double a);

/// Keeps the inclusive subjets of this radius that have at least this share of the jet's pt (arXiv:0912.1342).
/// Those of Cambridge/Aachen come from the tree, and the others from a clustering of their own.
Jets trim(const Declustering& jets, JetAlgorithm algorithm, double radius, double share);

} // namespace lundframe
