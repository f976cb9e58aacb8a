// The energy correlators for any β. With L the lower triangle of √(z z') Δ^β, e3 is the sum of L(i,j) L(j,k) L(i,k): a
// product of matrices, in which nothing cancels.

inline Correlators correlate(const Cloud& cloud, double beta) {
  constexpr int rows = Cloud::multiple;                      // that are summed together, each in a register
  const int size = cloud.paddedSize(), stride = size | rows; // not a large power of two, which would thrash the cache
  const Buffer<double> roots = cloud.weights(0.5);
  Buffer<double> matrix(size * stride);

  Doubles e2{};
  for (int i = 0; i < size; ++i) {
    const Heading own{cloud.rapidity()[i], cloud.phi()[i]};
    for (int j = 0; j < (i | (rows - 1)); j += lanes) {
      const Doubles weight = (Integers)laneNumbers() < i - j ? roots[i] * vectorAt(&roots[j]) : Doubles{};
      const Doubles element = weight * power(squaredDistances(cloud, j, own), beta / 2);
      vectorAt(&matrix[i * stride + j]) = element;
      e2 += weight * element;
    }
  }

  Doubles e3{};
  for (int i = 0; i < size; i += rows) {
    const double* const block = &matrix[i * stride];
    const int end = min(i + rows, cloud.size()) - 1;
    for (int k = 0; k < end - 1; k += lanes) {
      Doubles products[rows]{};
      for (int j = k + 1; j < end; ++j) {
        const Doubles others = vectorAt(&matrix[j * stride + k]);
#pragma GCC unroll 8
        for (int row = 0; row < rows; ++row) products[row] += block[row * stride + j] * others;
      }
      Doubles sum{};
#pragma GCC unroll 8
      for (int row = 0; row < rows; ++row) sum += products[row] * vectorAt(block + row * stride + k);
      e3 += sum;
    }
  }
  return {sumOfLanes(e2), sumOfLanes(e3)};
}
