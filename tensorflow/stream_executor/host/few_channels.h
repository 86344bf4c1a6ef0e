#pragma once

#include "tensorflow/core/platform/thread_pool.h"
#include "tensorflow/stream_executor/dnn.h"

namespace headrace::se {

// Whether the input has too few channels to fill a vector, as a picture does, and in one group.
inline bool HasFewChannels(const WindowShape& shape) {
  return shape.groups == 1 && shape.input_channels <= 4;
}

// The input gradient of such a convolution, with channels last. Each pixel of dy is multiplied by
// the whole filter, which is wide enough, and the product is added to the patch that the pixel came
// from.
absl::Status ScatterInputGradient(ThreadPool& pool, const WindowShape& shape, Operands<float> data,
                                  Scratch& scratch);

}  // namespace headrace::se
