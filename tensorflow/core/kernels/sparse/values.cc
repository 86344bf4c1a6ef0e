#include "tensorflow/core/kernels/sparse/values.h"

#include <algorithm>

#include "tensorflow/core/codegen/reducers.h"
#include "tensorflow/core/kernels/math/broadcast.h"
#include "tensorflow/core/kernels/rows/rows.h"

namespace headrace {

absl::StatusOr<Tensor> PickedValues(const KernelContext& ctx, const Tensor& values,
                                    Coordinates::Tuple entries) {
  const int64_t count = static_cast<int64_t>(entries.size());
  TF_ASSIGN_OR_RETURN(Tensor picked, ctx.AllocateTemp(values.dtype(), {count}));
  const RowCopier copy(values.dtype(), 1);
  for (int64_t i = 0; i < count; ++i) copy(picked, i, values, entries[i]);
  return picked;
}

absl::StatusOr<Tensor> JoinedValues(const KernelContext& ctx, absl::Span<const Tensor> parts) {
  int64_t count = 0;
  for (const Tensor& part : parts) count += part.num_elements();
  TF_ASSIGN_OR_RETURN(Tensor joined, ctx.AllocateTemp(parts[0].dtype(), {count}));
  std::byte* end = joined.mutable_bytes();
  for (const Tensor& part : parts) {
    CopyElements(part.dtype(), end, part.bytes(), part.num_elements());
    end += part.num_bytes();
  }
  return joined;
}

absl::StatusOr<Tensor> CombinedValues(const KernelContext& ctx, std::string_view primitive,
                                      const Tensor& values, Coordinates::Tuple targets,
                                      const Shape& shape) {
  if (!IsPlain(values.dtype())) {
    return errors::InvalidArgument("Cannot compute on values of type ", values.dtype());
  }
  TF_ASSIGN_OR_RETURN(const Tensor wide, Converted(ctx, values, AccumulatorType(values.dtype())));
  TF_ASSIGN_OR_RETURN(const Pointwise combine, Pointwise::Find(primitive, wide.dtype()));
  TF_ASSIGN_OR_RETURN(Tensor result, ctx.AllocateTemp(wide.dtype(), shape));
  std::fill_n(result.mutable_bytes(), result.num_bytes(), std::byte{0});
  std::vector<bool> started(result.num_elements());
  const RowCopier copy(wide.dtype(), 1);
  for (int64_t i = 0; i < wide.num_elements(); ++i) {
    if (started[targets[i]]) {
      std::byte* total = result.mutable_bytes() + targets[i] * copy.bytes();
      combine.Run(kContiguous, total, wide.bytes() + i * copy.bytes(), total, 1);
    } else {
      copy(result, targets[i], wide, i);
      started[targets[i]] = true;
    }
  }
  return Converted(ctx, result, values.dtype());
}

absl::StatusOr<Sparse> PickedEntries(const KernelContext& ctx, const Sparse& sparse,
                                     const Positions& entries) {
  TF_ASSIGN_OR_RETURN(Tensor values, PickedValues(ctx, sparse.values, entries));
  return Sparse{sparse.indices.Picked(entries), std::move(values), sparse.shape};
}

}  // namespace headrace
