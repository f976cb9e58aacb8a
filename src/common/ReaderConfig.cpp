#include "lundframe/common/ReaderConfig.h"

namespace lundframe {

void ReaderConfig::checkConsistency() const {
  const auto require = [](bool condition, const std::string& complaint) {
    if (!condition) throw ConfigurationError(complaint);
  };
  require(collections() > 0, "it needs pt, eta and phi, or px, py and pz");
  for (const Columns* columns : {&pt, &eta, &phi, &px, &py, &pz, &energy, &mass, &weight, &charge, &pdg_id, &is_photon,
                                 &is_electron, &is_muon, &unique_id})
    require(columns->empty() || static_cast<int>(columns->size()) == collections(),
            "[" + joined(*columns) + "] must name one column for each of the " + std::to_string(collections()) +
                " collection(s)");
  require(neutrals.empty() || static_cast<int>(neutrals.size()) == collections(),
          "neutrals has " + std::to_string(neutrals.size()) + " value(s), but must have one for each of the " +
              std::to_string(collections()) + " collection(s)");
  for (int i = 0; i < collections(); ++i) {
    const int polar = has(pt, i) + has(eta, i) + has(phi, i), cartesian = has(px, i) + has(py, i) + has(pz, i);
    require(polar + cartesian == 3 && polar % 3 == 0, "it needs either pt, eta and phi, or px, py and pz");
    require(!has(energy, i) || !has(mass, i), "energy and mass are both set, but only one can be");
    require(references.empty() || has(unique_id, i), "references needs unique_id");
  }
  const int indexed = !jet_index.empty() + !counts.empty() + !begin.empty();
  require(indexed + !references.empty() + padded + (cone_radius > 0) <= 1,
          "only one of jet_index, counts, begin, references, padded and cone_radius can be set");
  require(!calibrated || !jet_pt.empty() || !jet_px.empty(), "calibrated needs jet_pt");
  require(begin.empty() == end.empty(), "begin and end go together");
  require(jet_px.empty() == jet_py.empty(), "jet_px and jet_py go together");
  require(particle_index.empty() || indexed, "particle_index needs jet_index, counts, or begin and end");
  require(!padded || collections() == 1, "padded needs a single collection");
  require(cone_radius == 0 || (!jet_eta.empty() && !jet_phi.empty()), "cone_radius needs jet_eta and jet_phi");
}

} // namespace lundframe
