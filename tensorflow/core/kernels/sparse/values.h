// Moving and combining the values of sparse tensors, whatever their type. Positions are trusted.
#pragma once

#include "tensorflow/core/kernels/sparse/coordinates.h"

namespace headrace {

// The vector of `values[entries[i]]`, with `values` taken as flat.
absl::StatusOr<Tensor> PickedValues(const KernelContext& ctx, const Tensor& values,
                                    Coordinates::Tuple entries);

// The elements of tensors of one type, as one vector.
absl::StatusOr<Tensor> JoinedValues(const KernelContext& ctx, absl::Span<const Tensor> parts);

// A tensor of `shape`, each of whose elements combines the `values[i]` whose `targets[i]` is its
// position, with the binary `primitive`. An element that receives none is zero.
absl::StatusOr<Tensor> CombinedValues(const KernelContext& ctx, std::string_view primitive,
                                      const Tensor& values, Coordinates::Tuple targets,
                                      const Shape& shape);

// The entries of `sparse` that `entries` lists, in that order.
absl::StatusOr<Sparse> PickedEntries(const KernelContext& ctx, const Sparse& sparse,
                                     const Positions& entries);

}  // namespace headrace
