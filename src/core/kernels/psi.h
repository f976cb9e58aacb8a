// The one Lund variable that is worth a pass of its own, for its arctangent.

inline void setPsi(Span<const Subjet> tree, Span<Emission> emissions) {
  for (int first = 0; first < emissions.size(); first += lanes) {
    Doubles dy{}, dPhi{};
    for (int lane = 0; lane < lanes; ++lane) {
      const Subjet& sum = tree[emissions[min(first + lane, emissions.size() - 1)].subjet];
      dy[lane] = tree[sum.softer].rapidity - tree[sum.harder].rapidity;
      dPhi[lane] = tree[sum.softer].phi - tree[sum.harder].phi;
    }
    const Doubles psi = atan2(dy, wrapped(dPhi));
    for (int lane = 0; lane < min(lanes, emissions.size() - first); ++lane) emissions[first + lane].psi = psi[lane];
  }
}
