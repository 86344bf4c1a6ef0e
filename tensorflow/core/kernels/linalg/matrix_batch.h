// The batch driver: runs a function of single matrices over a node's leading axes, in parallel.
// Whatever the node's type, the function computes in double or complex128.
#pragma once

#include <vector>

#include "tensorflow/core/framework/kernel.h"
#include "tensorflow/core/kernels/linalg/eigen/decompositions.h"

namespace headrace::linalg {

// One item of a batch.
template <typename T>
class Problem {
 public:
  Problem(const KernelContext& ctx, const std::vector<Tensor>& inputs, std::vector<Tensor>& outputs,
          int64_t index)
      : ctx_(ctx), inputs_(inputs), outputs_(outputs), index_(index) {}

  const KernelContext& ctx() const { return ctx_; }
  bool flag(std::string_view name) const { return ctx_.attr<bool>(name); }

  Matrix<T> Input(int i) const {
    Matrix<T> a(inputs_[i].dim(-2), inputs_[i].dim(-1));
    if (a.values.empty()) return a;
    const T* from = inputs_[i].data<T>() + index_ * a.values.size();
    for (int64_t row = 0; row < a.rows; ++row) {
      for (int64_t column = 0; column < a.columns; ++column) a(row, column) = *from++;
    }
    return a;
  }

  // This item's part of an output, if that has `size` elements for each item.
  template <typename Element = T>
  Element* Output(int i, int64_t size = 1) const {
    return outputs_[i].mutable_data<Element>() + index_ * size;
  }

  void SetOutput(int i, const Matrix<T>& a) const {
    if (a.values.empty()) return;
    T* to = Output(i, a.values.size());
    for (int64_t row = 0; row < a.rows; ++row) {
      for (int64_t column = 0; column < a.columns; ++column) *to++ = a(row, column);
    }
  }

 private:
  const KernelContext& ctx_;
  const std::vector<Tensor>& inputs_;
  std::vector<Tensor>& outputs_;
  const int64_t index_;
};

template <typename T>
using Solver = absl::Status (*)(const Problem<T>&);

// If several items fail, the error is that of the first.
absl::Status SolveBatch(KernelContext& ctx, Solver<double> real, Solver<complex128> complex);

#define REGISTER_MATRIX_KERNEL(op, solver) \
  REGISTER_KERNEL(                         \
      op, kCpu,                            \
      +[](KernelContext& ctx) { return SolveBatch(ctx, solver<double>, solver<complex128>); })

}  // namespace headrace::linalg
