#pragma once

#include "tensorflow/core/codegen/loops.h"
#include "tensorflow/core/framework/types.h"

namespace headrace {

// The type in which elements of `type` are reduced: itself, or a wider one.
DataType AccumulatorType(DataType type);

// `type` must be an accumulator type. Fails if the reduction is not defined for it.
absl::StatusOr<ReductionLoops> FindReductionLoops(Reduction reduction, DataType type);

}  // namespace headrace
