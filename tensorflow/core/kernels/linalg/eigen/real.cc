#include "tensorflow/core/kernels/linalg/eigen/decompositions_impl.h"

namespace headrace::linalg {

template <>
auto Dense<double>::Svd(const Matrix<double>& a, Vectors vectors) -> SvdFactors {
  return SvdBy<Eigen::BDCSVD<Eigen::MatrixXd>>(a, vectors);
}

template struct Dense<double>;

}  // namespace headrace::linalg
