// Sums over a jet's particles of powers of their pt and of their distances from axes.

static_assert(Cloud::multiple % lanes == 0);

/// The squared distances from `direction` of the particles that start at `first`.
LUNDFRAME_INLINE Doubles squaredDistances(const Cloud& cloud, int first, Direction direction) {
  const Doubles dy = vectorAt(cloud.rapidity() + first) - direction.rapidity;
  const Doubles gap = abs(vectorAt(cloud.phi() + first) - direction.phi), dPhi = min(gap, 2 * pi - gap);
  return dy * dy + dPhi * dPhi;
}

inline void raise(const double* values, double exponent, Span<double> powers) {
  for (int first = 0; first < powers.size(); first += lanes)
    vectorAt(powers.begin() + first) = power(vectorAt(values + first), exponent);
}

inline double spread(const Cloud& cloud, const double* weights, Span<const Direction> axes, double beta) {
  Doubles sum{};
  for (int first = 0; first < cloud.size(); first += lanes) {
    Doubles nearest = broadcast(HUGE_VAL);
    for (const Direction axis : axes) nearest = min(nearest, squaredDistances(cloud, first, axis));
    sum += vectorAt(weights + first) * (beta == 0 ? broadcast(1) : power(nearest, beta / 2));
  }
  return sumOfLanes(sum);
}

inline double improveAxes(const Cloud& cloud, Span<Direction> axes, double beta, double resolution) {
  Buffer<double> pulls(cloud.paddedSize()), owners(cloud.paddedSize());
  for (int first = 0; first < cloud.size(); first += lanes) {
    Doubles nearest = broadcast(HUGE_VAL), owner{};
    for (int axis = 0; axis < axes.size(); ++axis) {
      const Doubles distances = squaredDistances(cloud, first, axes[axis]);
      owner = distances < nearest ? broadcast(axis) : owner;
      nearest = min(nearest, distances);
    }
    vectorAt(&pulls[first]) = vectorAt(cloud.z() + first) * power(nearest + resolution * resolution, beta / 2 - 1);
    vectorAt(&owners[first]) = owner;
  }

  double moved = 0;
  for (int axis = 0; axis < axes.size(); ++axis) {
    Direction& direction = axes[axis];
    Doubles total{}, dy{}, dPhi{};
    for (int first = 0; first < cloud.size(); first += lanes) {
      const Doubles pull = vectorAt(&owners[first]) == broadcast(axis) ? vectorAt(&pulls[first]) : Doubles{};
      total += pull;
      dy += pull * (vectorAt(cloud.rapidity() + first) - direction.rapidity);
      dPhi += pull * wrapped(vectorAt(cloud.phi() + first) - direction.phi);
    }
    const double weight = sumOfLanes(total);
    if (weight == 0) continue;
    const Direction step{sumOfLanes(dy) / weight, sumOfLanes(dPhi) / weight};
    direction = {direction.rapidity + step.rapidity, wrapped(direction.phi + step.phi)};
    moved += __builtin_sqrt(step.rapidity * step.rapidity + step.phi * step.phi);
  }
  return moved / axes.size();
}
