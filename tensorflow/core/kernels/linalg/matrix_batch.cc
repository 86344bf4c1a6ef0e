#include "tensorflow/core/kernels/linalg/matrix_batch.h"

#include <algorithm>
#include <mutex>

#include "tensorflow/core/kernels/math/broadcast.h"

namespace headrace::linalg {
namespace {

// In the unit of ParallelFor: cubic work, plus a few heap allocations.
int64_t CostPerMatrix(const Tensor& a) {
  const auto capped = [&](int axis) { return std::min<int64_t>(a.dim(axis), 1024); };
  return 4096 + 8 * capped(-2) * capped(-1) * std::min(capped(-2), capped(-1));
}

}  // namespace

absl::Status SolveBatch(KernelContext& ctx, Solver<double> real, Solver<complex128> complex) {
  const Tensor& a = ctx.input(0);
  const bool is_complex = a.dtype() == DataType::kComplex64 || a.dtype() == DataType::kComplex128;
  const DataType wide = is_complex ? DataType::kComplex128 : DataType::kDouble;

  std::vector<Tensor> inputs(ctx.num_inputs());
  for (int i = 0; i < ctx.num_inputs(); ++i) {
    TF_ASSIGN_OR_RETURN(inputs[i], Converted(ctx, ctx.input(i), wide));
  }
  std::vector<Tensor> outputs(ctx.num_outputs());
  int64_t count = 0;  // Stays 0 if there is nothing to compute.
  for (int i = 0; i < ctx.num_outputs(); ++i) {
    TF_ASSIGN_OR_RETURN(const Shape* shape, ctx.OutputShape(i));
    const DataType type = ctx.output_type(i) == a.dtype() ? wide : DataType::kInt64;
    TF_ASSIGN_OR_RETURN(outputs[i], ctx.AllocateTemp(type, *shape));
    if (outputs[i].num_elements() > 0) count = a.shape().Product(0, a.rank() - 2);
  }

  std::mutex mutex;
  absl::Status failure;
  int64_t first_failed = count;
  ctx.ParallelFor(count, CostPerMatrix(a), [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) {
      const absl::Status status =
          is_complex ? complex({ctx, inputs, outputs, i}) : real({ctx, inputs, outputs, i});
      if (status.ok()) continue;
      const std::lock_guard lock(mutex);
      if (i < first_failed) {
        first_failed = i;
        failure = status;
      }
      return;
    }
  });
  if (!failure.ok()) {
    return count == 1 ? failure : errors::Append(failure, " See matrix ", first_failed, ".");
  }

  for (int i = 0; i < ctx.num_outputs(); ++i) {
    TF_RETURN_IF_ERROR(SetConvertedOutput(ctx, i, outputs[i]));
  }
  return absl::OkStatus();
}

}  // namespace headrace::linalg
