// oneDNN's routines, run on our pool.
#pragma once

#include <memory>

#include "tensorflow/core/platform/thread_pool.h"
#include "tensorflow/stream_executor/blas.h"
#include "tensorflow/stream_executor/dnn.h"

namespace headrace::se {

absl::Status OneDnnGemm(ThreadPool& pool, const GemmShape& shape, const float* a, const float* b,
                        float* c);

// Whether OneDnnConvolve can be trusted with a shape. oneDNN's gradient of a filter overruns its
// scratch memory if that is one strided tap, and with AVX-512 leaves depths that see only padding
// unwritten.
inline bool FitsOneDnn(const WindowShape& s) {
  const WindowAxis& depth = s.axes[0];
  const int64_t reach = (depth.window - 1) * depth.dilation + 1;
  return s.taps() > 1 && depth.pad < reach && reach <= depth.input;
}

// Whether oneDNN has more for a pass than its reference loop, which is all that it has for some
// wide filters and is a hundred times slower.
bool OneDnnIsOptimizedFor(ThreadPool& pool, ConvolutionPass pass, const WindowShape& shape);

// With channels last. Generates code for a shape at its first use, and keeps it for recent shapes.
absl::Status OneDnnConvolve(ThreadPool& pool, ConvolutionPass pass, const WindowShape& shape,
                            Operands<float> data, Scratch& scratch);

}  // namespace headrace::se
