#include "tensorflow/core/kernels/linalg/eigen/decompositions_impl.h"

// Plane rotations are half of an eigendecomposition's work, and Eigen is built for SSE2 alone.
template <>
struct Eigen::internal::apply_rotation_in_the_plane_selector<double, double, Eigen::Dynamic, 0,
                                                             true> {
  static void run(double* x, Index x_step, double* y, Index y_step, Index size, double c,
                  double s) {  // NOLINT
    if (x_step == 1 && y_step == 1) return Rotate(x, y, size, c, s);
    for (Index i = 0; i < size; ++i) Turn(x[i * x_step], y[i * y_step], c, s);
  }

  [[gnu::always_inline]] static void Turn(double& x, double& y, double c, double s) {
    const double turned = c * x + s * y;
    y = c * y - s * x;
    x = turned;
  }

  [[gnu::target_clones("avx2", "default")]] static void Rotate(double* __restrict x,
                                                               double* __restrict y, Index size,
                                                               double c, double s) {
    for (Index i = 0; i < size; ++i) Turn(x[i], y[i], c, s);
  }
};

namespace headrace::linalg {

template <>
auto Dense<double>::Svd(const Matrix<double>& a, Vectors vectors) -> SvdFactors {
  return SvdBy<Eigen::BDCSVD<Eigen::MatrixXd>>(a, vectors);
}

template struct Dense<double>;

}  // namespace headrace::linalg
