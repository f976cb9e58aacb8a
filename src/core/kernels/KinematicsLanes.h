// A vector of Kinematics, and its way to and from particles and subjets, which each fill a cache line.

struct KinematicsLanes {
  Doubles px, py, pz, e, pt, rapidity, phi;

  /// `row(lane)` is a reference to a Particle or Subjet, here and below.
  template <class Row> LUNDFRAME_INLINE static KinematicsLanes of(Row row) {
    Doubles fields[8];
    load<8>(row, fields);
    return {fields[0], fields[1], fields[2], fields[3], fields[4], fields[5], fields[6]};
  }

  /// From the four-momenta alone, as `kinematicsOf`.
  template <class Row> LUNDFRAME_INLINE static KinematicsLanes fromMomenta(Row row) {
    Doubles p[8];
    load<4>(row, p);
    const Doubles pt2 = p[0] * p[0] + p[1] * p[1], mt2 = max(pt2, (p[3] + p[2]) * (p[3] - p[2]));
    const Doubles rapidity = max(min(rapidityOf(p[2], p[3], mt2), broadcast(alongTheBeam)), broadcast(-alongTheBeam));
    return {p[0], p[1], p[2], p[3], sqrt(pt2), rapidity, atan2(p[1], p[0])};
  }

  /// With `mt2` the squared transverse mass. It is not finite if that is 0.
  LUNDFRAME_INLINE static Doubles rapidityOf(Doubles pz, Doubles e, Doubles mt2) {
    const Doubles plus = e + abs(pz), growth = plus * plus / mt2;
    const Doubles size = growth < HUGE_VAL ? 0.5 * log(growth) : growth;
    return pz > 0 ? size : -size;
  }

  /// Sets what follows the Kinematics to 0. Where lanes name one row, the first counts.
  template <class Row> LUNDFRAME_INLINE void storeTo(Row row) const {
    Doubles fields[8] = {px, py, pz, e, pt, rapidity, phi, {}};
#pragma GCC unroll 4
    for (int field = 0; field < 8; field += lanes) {
      transpose(fields + field);
#pragma GCC unroll 8
      for (int lane = lanes - 1; lane >= 0; --lane)
        store(reinterpret_cast<double*>(&row(lane)) + field, fields[field + lane]);
    }
  }

private:
  template <int count, class Row> LUNDFRAME_INLINE static void load(Row row, Doubles* fields) {
    static_assert(sizeof row(0) == 8 * sizeof(double));
#pragma GCC unroll 4
    for (int field = 0; field < count; field += lanes) {
#pragma GCC unroll 8
      for (int lane = 0; lane < lanes; ++lane)
        std::memcpy(&fields[field + lane], reinterpret_cast<const double*>(&row(lane)) + field, sizeof(Doubles));
      transpose(fields + field);
    }
  }
};
