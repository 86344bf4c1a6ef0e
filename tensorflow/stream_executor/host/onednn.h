// oneDNN's routines, run on our pool.
#pragma once

#include <memory>

#include "tensorflow/core/platform/thread_pool.h"
#include "tensorflow/stream_executor/blas.h"
#include "tensorflow/stream_executor/dnn.h"

namespace headrace::se {

absl::Status OneDnnGemm(ThreadPool& pool, const GemmShape& shape, const float* a, const float* b,
                        float* c);

// With channels last. Generates code for a shape at its first use, and keeps it for recent shapes.
absl::Status OneDnnConvolve(ThreadPool& pool, ConvolutionPass pass, const WindowShape& shape,
                            Operands<float> data, Scratch& scratch);

}  // namespace headrace::se
