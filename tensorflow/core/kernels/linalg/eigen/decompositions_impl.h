// Every distinct Eigen expression costs seconds of compile time: keep to whole, dynamic matrices.
#pragma once

#include <algorithm>
#include <limits>

#include "Eigen/Cholesky"
#include "Eigen/Eigenvalues"
#include "Eigen/LU"
#include "Eigen/QR"
#include "Eigen/SVD"
#include "tensorflow/core/kernels/linalg/eigen/decompositions.h"

namespace headrace::linalg {

template <typename T>
Eigen::MatrixX<T> ToEigen(const Matrix<T>& a) {
  Eigen::MatrixX<T> result(a.rows, a.columns);
  std::copy(a.values.begin(), a.values.end(), result.data());
  return result;
}

template <typename T, typename Plain>
Matrix<T> FromEigen(const Plain& a) {
  Matrix<T> result(a.rows(), a.cols());
  std::copy_n(a.data(), a.size(), result.values.begin());
  return result;
}

template <typename Solver, typename T>
typename Dense<T>::SvdFactors SvdBy(const Matrix<T>& a, Vectors vectors) {
  unsigned options = 0;
  if (vectors == Vectors::kThin) options = Eigen::ComputeThinU | Eigen::ComputeThinV;
  if (vectors == Vectors::kFull) options = Eigen::ComputeFullU | Eigen::ComputeFullV;
  // Choosing the vectors at compile time, as Eigen prefers, would compile everything thrice.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
  const Solver svd(ToEigen(a), options);
#pragma GCC diagnostic pop
  if (svd.info() == Eigen::Success) {
    if (options == 0) return {FromEigen<T>(svd.singularValues()), {0, 0}, {0, 0}};
    return {FromEigen<T>(svd.singularValues()), FromEigen<T>(svd.matrixU()),
            FromEigen<T>(svd.matrixV())};
  }
  const int64_t count = std::min(a.rows, a.columns);
  const auto basis = [&](int64_t size) {
    return Matrix<T>(options == 0 ? 0 : size, vectors == Vectors::kFull ? size : count);
  };
  typename Dense<T>::SvdFactors result{{count, 1}, basis(a.rows), basis(a.columns)};
  for (Matrix<T>* part : {&result.s, &result.u, &result.v}) {
    part->values.assign(part->values.size(), std::numeric_limits<double>::quiet_NaN());
  }
  return result;
}

template <typename T>
Matrix<T> Dense<T>::Product(const Matrix<T>& a, const Matrix<T>& b) {
  Eigen::MatrixX<T> product(a.rows, b.columns);
  product.noalias() = ToEigen(a) * ToEigen(b);
  return FromEigen<T>(product);
}

template <typename T>
void Dense<T>::SolveTriangular(const Matrix<T>& a, Triangle triangle, Matrix<T>& b) {
  const Eigen::Map<const Eigen::MatrixX<T>> matrix(a.values.data(), a.rows, a.columns);
  Eigen::Map<Eigen::MatrixX<T>> x(b.values.data(), b.rows, b.columns);
  switch (triangle) {
    case Triangle::kLower:
      return matrix.template triangularView<Eigen::Lower>().solveInPlace(x);
    case Triangle::kUnitLower:
      return matrix.template triangularView<Eigen::UnitLower>().solveInPlace(x);
    case Triangle::kUpper:
      return matrix.template triangularView<Eigen::Upper>().solveInPlace(x);
  }
}

template <typename T>
auto Dense<T>::Lu(const Matrix<T>& a) -> LuFactors {
  const Eigen::PartialPivLU<Eigen::MatrixX<T>> lu(ToEigen(a));
  std::vector<int> order(a.rows);
  for (int i = 0; i < a.rows; ++i) order[lu.permutationP().indices()[i]] = i;
  return {FromEigen<T>(lu.matrixLU()), order, static_cast<int>(lu.permutationP().determinant())};
}

template <typename T>
auto Dense<T>::Qr(const Matrix<T>& a, bool full) -> QrFactors {
  const Eigen::HouseholderQR<Eigen::MatrixX<T>> qr(ToEigen(a));
  const int64_t inner = full ? a.rows : std::min(a.rows, a.columns);
  Eigen::MatrixX<T> q = Eigen::MatrixX<T>::Identity(a.rows, inner);
  qr.householderQ().applyThisOnTheLeft(q);
  Matrix<T> r(inner, a.columns);
  for (int64_t j = 0; j < a.columns; ++j) {
    std::copy_n(&qr.matrixQR()(0, j), std::min(j + 1, inner), &r(0, j));
  }
  return {FromEigen<T>(q), std::move(r)};
}

template <typename T>
std::optional<Matrix<T>> Dense<T>::Cholesky(const Matrix<T>& a) {
  const Eigen::LLT<Eigen::MatrixX<T>> llt(ToEigen(a));
  if (llt.info() != Eigen::Success) return std::nullopt;
  Matrix<T> l = FromEigen<T>(llt.matrixLLT());
  for (int64_t j = 0; j < l.columns; ++j) std::fill_n(&l(0, j), j, T{});
  return l;
}

template <typename T>
auto Dense<T>::Eigh(const Matrix<T>& a, bool with_vectors) -> std::optional<EighFactors> {
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixX<T>> solver(
      ToEigen(a), with_vectors ? Eigen::ComputeEigenvectors : Eigen::EigenvaluesOnly);
  if (solver.info() != Eigen::Success) return std::nullopt;
  return EighFactors{FromEigen<T>(solver.eigenvalues()),
                     with_vectors ? FromEigen<T>(solver.eigenvectors()) : Matrix<T>(0, 0)};
}

}  // namespace headrace::linalg
