// Eigen's dense algorithms behind a plain interface, for double and std::complex<double>.
#pragma once

#include <complex>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <vector>

namespace headrace::linalg {

// A column-major matrix. It starts as zeros.
template <typename T>
struct Matrix {
  Matrix(int64_t rows, int64_t columns) : rows(rows), columns(columns), values(rows * columns) {}

  T& operator()(int64_t i, int64_t j) { return values[j * rows + i]; }
  const T& operator()(int64_t i, int64_t j) const { return values[j * rows + i]; }

  int64_t rows;
  int64_t columns;
  std::vector<T> values;
};

// The conjugate transpose.
template <typename T>
Matrix<T> Adjoint(const Matrix<T>& a) {
  Matrix<T> result(a.columns, a.rows);
  for (int64_t j = 0; j < a.columns; ++j) {
    for (int64_t i = 0; i < a.rows; ++i) {
      if constexpr (std::is_same_v<T, double>) {
        result(j, i) = a(i, j);
      } else {
        result(j, i) = std::conj(a(i, j));
      }
    }
  }
  return result;
}

enum class Triangle : uint8_t { kLower, kUnitLower, kUpper };

// Which orthonormal vectors a decomposition returns: none, min(rows, columns), or a whole basis.
enum class Vectors : uint8_t { kNone, kThin, kFull };

// No argument may be empty.
template <typename T>
struct Dense {
  struct LuFactors {
    Matrix<T> lu;            // Below the diagonal is L, whose own diagonal is ones.
    std::vector<int> order;  // Row i of L U is row order[i] of the matrix.
    int order_sign;
  };
  struct QrFactors {
    Matrix<T> q, r;
  };
  struct SvdFactors {
    Matrix<T> s, u, v;  // `s` is a column, largest first.
  };
  struct EighFactors {
    Matrix<T> e, v;  // `e` is a column, smallest first.
  };

  static Matrix<T> Product(const Matrix<T>& a, const Matrix<T>& b);

  // Replaces `b` by the x for which a x = b, reading only one triangle of `a`.
  static void SolveTriangular(const Matrix<T>& a, Triangle triangle, Matrix<T>& b);

  static LuFactors Lu(const Matrix<T>& a);
  static QrFactors Qr(const Matrix<T>& a, bool full);

  // All NaN unless `a` is finite.
  static SvdFactors Svd(const Matrix<T>& a, Vectors vectors);

  // These read the lower triangle. Cholesky fails unless `a` is positive definite, and Eigh if it
  // does not converge.
  static std::optional<Matrix<T>> Cholesky(const Matrix<T>& a);
  static std::optional<EighFactors> Eigh(const Matrix<T>& a, bool with_vectors);
};

template <>
Dense<double>::SvdFactors Dense<double>::Svd(const Matrix<double>& a, Vectors vectors);
template <>
Dense<std::complex<double>>::SvdFactors Dense<std::complex<double>>::Svd(
    const Matrix<std::complex<double>>& a, Vectors vectors);

}  // namespace headrace::linalg
