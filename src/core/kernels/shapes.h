// Sums over a jet's particles of powers of their pt and of their distances from axes.

static_assert(Cloud::multiple % lanes == 0);

/// The squared distances from `heading` of the particles that start at `first`.
LUNDFRAME_INLINE Doubles squaredDistances(const Cloud& cloud, int first, Heading heading) {
  const Doubles dy = vectorAt(cloud.rapidity() + first) - heading.rapidity;
  const Doubles gap = abs(vectorAt(cloud.phi() + first) - heading.phi), dPhi = min(gap, 2 * pi - gap);
  return dy * dy + dPhi * dPhi;
}

inline void raise(const double* values, double exponent, Span<double> powers) {
  for (int first = 0; first < powers.size(); first += lanes)
    vectorAt(powers.begin() + first) = power(vectorAt(values + first), exponent);
}

inline void takeLogs(Span<double> values) {
  for (double* first = values.begin(); first < values.end(); first += lanes)
    vectorAt(first) = log(min(max(vectorAt(first), broadcast(1e-300)), broadcast(1e300)));
}

inline double spread(const Cloud& cloud, const double* weights, Span<const Heading> axes, double beta) {
  Doubles sum{};
  for (int first = 0; first < cloud.size(); first += lanes) {
    Doubles nearest = broadcast(HUGE_VAL);
    for (const Heading axis : axes) nearest = min(nearest, squaredDistances(cloud, first, axis));
    sum += vectorAt(weights + first) * (beta == 0 ? broadcast(1) : power(nearest, beta / 2));
  }
  return sumOfLanes(sum);
}

inline double improveAxes(const Cloud& cloud, Span<Heading> axes, double beta, double resolution) {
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
    Heading& heading = axes[axis];
    Doubles total{}, dy{}, dPhi{};
    for (int first = 0; first < cloud.size(); first += lanes) {
      const Doubles pull = vectorAt(&owners[first]) == broadcast(axis) ? vectorAt(&pulls[first]) : Doubles{};
      total += pull;
      dy += pull * (vectorAt(cloud.rapidity() + first) - heading.rapidity);
      dPhi += pull * wrapped(vectorAt(cloud.phi() + first) - heading.phi);
    }
    const double weight = sumOfLanes(total);
    if (weight == 0) continue;
    const Heading step{sumOfLanes(dy) / weight, sumOfLanes(dPhi) / weight};
    heading = {heading.rapidity + step.rapidity, wrapped(heading.phi + step.phi)};
    moved += __builtin_sqrt(step.rapidity * step.rapidity + step.phi * step.phi);
  }
  return moved / axes.size();
}
