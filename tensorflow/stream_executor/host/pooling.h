#pragma once

#include "tensorflow/core/platform/thread_pool.h"
#include "tensorflow/stream_executor/dnn.h"

namespace headrace::se {

// Pooling with channels last, vectorised across them. The gradient of a maximum finds the maximum
// again, so it needs nothing kept from the forward pass.
void DirectPool(ThreadPool& pool, PoolingPass pass, const WindowShape& shape, Operands<float> data);
void DirectPool(ThreadPool& pool, PoolingPass pass, const WindowShape& shape,
                Operands<double> data);

}  // namespace headrace::se
