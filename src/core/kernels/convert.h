// From stored momenta to Kinematics.

inline void convert(const MomentumBatch& batch, Particle* particles) {
  // Each step waits for the last. In short loops, the processor gets on with the next vectors meanwhile.
  KinematicsLanes all[batchSize / lanes];
  for (int first = 0; first < batch.size; first += lanes) {
    const Doubles scale = vectorAt(batch.weight + first) * batch.unit;
    const Doubles a = vectorAt(batch.components[0] + first) * scale;
    const Doubles b = vectorAt(batch.components[1] + first), c = vectorAt(batch.components[2] + first);
    auto& [px, py, pz, e, pt, rapidity, phi] = all[first / lanes];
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
  }

  for (int first = 0; first < batch.size; first += lanes) {
    const Doubles d = vectorAt(batch.components[3] + first) * (vectorAt(batch.weight + first) * batch.unit);
    auto& [px, py, pz, e, pt, rapidity, phi] = all[first / lanes];
    const Doubles pt2 = pt * pt;
    Doubles mt2;
    if (batch.has_energy) {
      e = d;
      mt2 = max(pt2, (e + pz) * (e - pz));
    } else {
      const Doubles mass = d < 0 ? d * 0 : d; // not a plain 0, which would hide an infinity
      mt2 = pt2 + mass * mass;
      e = sqrt(mt2 + pz * pz);
    }
    rapidity = KinematicsLanes::rapidityOf(pz, e, mt2);
  }

  for (int first = 0; first < batch.size; first += lanes) {
    // Sums and squares of usable momenta stay far from overflow, in the output's floats too. An azimuth is beyond π
    // only if the stored one was too large to wrap.
    constexpr double largest = 1e30;
    KinematicsLanes found = all[first / lanes];
    auto& [px, py, pz, e, pt, rapidity, phi] = found;
    const Integers usable =
        (pt > 0) & (e > 0) & (pt + e + abs(pz) < largest) & (abs(rapidity) < largest) & (abs(phi) < 4);
    rapidity = usable ? rapidity : broadcast(__builtin_nan(""));
    found.storeTo([&](int lane)
                      LUNDFRAME_INLINE_LAMBDA -> auto& { return particles[min(first + lane, batch.size - 1)]; });
  }
}
