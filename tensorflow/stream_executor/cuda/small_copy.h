// Copying by a kernel. The driver's copies run on another engine, and the change costs more than a
// small copy does; a kernel also joins the graph of those around it.
#pragma once

#include "tensorflow/stream_executor/gpu/gpu_stream.h"

namespace headrace::se::cuda {

inline constexpr int64_t kLargestSmallCopy = 1 << 20;

// Either side may be pinned host memory. A null `from` stands for zeros.
absl::Status SmallCopy(GpuStream& stream, void* to, const void* from, int64_t bytes);

}  // namespace headrace::se::cuda
