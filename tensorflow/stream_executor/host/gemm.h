#pragma once

#include "tensorflow/core/platform/thread_pool.h"
#include "tensorflow/stream_executor/blas.h"

namespace headrace::se {

// Our own matrix product, for float and double. Its result does not depend on the pool's size.
template <typename T>
void PackedGemm(ThreadPool& pool, const GemmShape& shape, const T* a, const T* b, T* c);

}  // namespace headrace::se
