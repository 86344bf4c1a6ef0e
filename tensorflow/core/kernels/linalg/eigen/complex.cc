#include "tensorflow/core/kernels/linalg/eigen/decompositions_impl.h"

namespace headrace::linalg {
namespace {

using Complex = std::complex<double>;

Matrix<Complex> Corner(const Matrix<Complex>& a, int64_t rows, int64_t columns) {
  Matrix<Complex> result(rows, columns);
  for (int64_t j = 0; j < columns; ++j) std::copy_n(&a(0, j), rows, &result(0, j));
  return result;
}

}  // namespace

// Jacobi's method on a square is slow for large matrices, but by far the cheapest to compile.
template <>
auto Dense<Complex>::Svd(const Matrix<Complex>& a, Vectors vectors) -> SvdFactors {
  const int64_t n = a.columns;
  if (a.rows == n) {
    return SvdBy<Eigen::JacobiSVD<Eigen::MatrixXcd, Eigen::NoQRPreconditioner>>(a, vectors);
  }
  if (a.rows < n) {
    SvdFactors flipped = Svd(Adjoint(a), vectors);
    std::swap(flipped.u, flipped.v);
    return flipped;
  }
  QrFactors qr = Qr(a, vectors == Vectors::kFull);
  SvdFactors result = Svd(Corner(qr.r, n, n), vectors);
  if (vectors == Vectors::kNone) return result;
  const Matrix<Complex> leading = Product(Corner(qr.q, a.rows, n), result.u);
  std::copy(leading.values.begin(), leading.values.end(), qr.q.values.begin());
  result.u = std::move(qr.q);
  return result;
}

template struct Dense<Complex>;

}  // namespace headrace::linalg
