#pragma once

#include <cstdint>

#include "tensorflow/stream_executor/routine.h"

namespace headrace::se {

// C[m, n] = op(A)[m, k] * op(B)[k, n], where op transposes if asked. Matrices are dense and
// row-major, and no size is zero.
struct GemmShape {
  int64_t m = 0;
  int64_t n = 0;
  int64_t k = 0;
  bool transpose_a = false;
  bool transpose_b = false;
};

class Blas {
 public:
  virtual ~Blas() = default;

  virtual absl::Status Gemm(const GemmShape& shape, const float* a, const float* b, float* c) = 0;
  virtual absl::Status Gemm(const GemmShape& shape, const double* a, const double* b,
                            double* c) = 0;

  virtual absl::Status FusedGemm(const GemmShape& shape, Operands<float> data,
                                 const Epilogue& epilogue, Scratch& scratch) = 0;
};

}  // namespace headrace::se
