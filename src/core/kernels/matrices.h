// Matrices with a row for each particle of a cloud, and a column for each of its padded particles.

inline void setDistances(const Cloud& cloud, double beta, double* matrix) {
  for (int i = 0; i < cloud.size(); ++i)
    for (int j = 0; j < cloud.paddedSize(); j += lanes, matrix += lanes)
      vectorAt(matrix) = power(squaredDistances(cloud, j, {cloud.rapidity()[i], cloud.phi()[i]}), beta / 2);
}

/// Makes the first `Cloud::multiple` columns of these rows, whose sums stay in registers.
template <int rows>
LUNDFRAME_INLINE void multiplyTile(const double* left, const double* right, const Cloud& cloud, double* product) {
  constexpr int vectors = Cloud::multiple / lanes;
  const int size = cloud.size(), stride = cloud.paddedSize();
  Doubles sums[rows * vectors]{};
  for (int j = 0; j < size; ++j) {
#pragma GCC unroll 8
    for (int i = 0; i < rows * vectors; ++i)
      sums[i] += left[i / vectors * stride + j] * vectorAt(right + j * stride + i % vectors * lanes);
  }
#pragma GCC unroll 8
  for (int i = 0; i < rows * vectors; ++i) vectorAt(product + i / vectors * stride + i % vectors * lanes) = sums[i];
}

/// It goes down one strip of columns at a time, so that the strip of `right` stays in the cache.
inline void multiply(const double* left, int rows, const double* right, const Cloud& cloud, double* product) {
  const int stride = cloud.paddedSize();
  for (int column = 0; column < stride; column += Cloud::multiple) {
    int row = 0;
    for (; row + lanes <= rows; row += lanes)
      multiplyTile<lanes>(left + row * stride, right + column, cloud, product + row * stride + column);
    for (; row < rows; ++row)
      multiplyTile<1>(left + row * stride, right + column, cloud, product + row * stride + column);
  }
}

inline void addMultiple(const double* __restrict values, double factor, Span<double> sums) {
  double* const __restrict first = sums.begin();
  for (int i = 0; i < sums.size(); ++i) first[i] += factor * values[i];
}
