// From stored momenta to Kinematics.

inline void convert(const MomentumBatch& batch, Particle* particles) {
  for (int first = 0; first < batch.size; first += lanes) {
    const Doubles scale = vectorAt(batch.weight + first) * batch.unit;
    const Doubles a = vectorAt(batch.components[0] + first) * scale;
    const Doubles b = vectorAt(batch.components[1] + first), c = vectorAt(batch.components[2] + first);
    const Doubles d = vectorAt(batch.components[3] + first) * scale;

    Doubles px, py, pz, pt, phi;
    if (batch.cartesian) {
      px = a, py = b * scale, pz = c * scale;
      pt = timesSignOf(sqrt(px * px + py * py), scale);
      phi = atan2(py, px);
    } else {
      Doubles sin, cos;
      pt = a, phi = wrapped(c);
      sinCos(phi, sin, cos);
      px = pt * cos, py = pt * sin, pz = pt * sinh(b);
    }

    const Doubles pt2 = pt * pt;
    Doubles e, mt2;
    if (batch.has_energy) {
      e = d;
      mt2 = max(pt2, (e + pz) * (e - pz));
    } else {
      const Doubles mass = d < 0 ? d * 0 : d; // not a plain 0, which would hide an infinity
      mt2 = pt2 + mass * mass;
      e = sqrt(mt2 + pz * pz);
    }
    const Doubles plus = e + abs(pz), growth = plus * plus / mt2;
    const Doubles size = growth < HUGE_VAL ? 0.5 * log(growth) : growth;
    const Doubles rapidity = pz > 0 ? size : -size;

    alignas(Doubles) double fields[7][lanes];
    int field = 0;
    for (const Doubles value : {px, py, pz, e, pt, rapidity, phi}) vectorAt(fields[field++]) = value;
    for (int lane = 0; lane < min(lanes, batch.size - first); ++lane)
      static_cast<Kinematics&>(particles[first + lane]) = {
          {fields[0][lane], fields[1][lane], fields[2][lane], fields[3][lane]},
          fields[4][lane],
          fields[5][lane],
          fields[6][lane]};
  }
}
