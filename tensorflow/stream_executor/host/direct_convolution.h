#pragma once

#include "tensorflow/core/platform/thread_pool.h"
#include "tensorflow/stream_executor/dnn.h"

namespace headrace::se {

// Our own convolution, for float and double with channels last. Every pass is a matrix product
// whose left operand is read straight from a padded copy of the images. Its result does not depend
// on the pool's size.
template <typename T>
absl::Status DirectConvolve(ThreadPool& pool, ConvolutionPass pass, const WindowShape& shape,
                            Operands<T> data, const Epilogue& epilogue, Scratch& scratch);

}  // namespace headrace::se
