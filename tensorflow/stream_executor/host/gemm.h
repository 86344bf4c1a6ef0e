#pragma once

#include "tensorflow/core/platform/thread_pool.h"
#include "tensorflow/stream_executor/blas.h"

namespace headrace::se {

// Our own matrix product, for float and double. Only float may have an epilogue and `scratch`.
// The result does not depend on the pool's size, nor on whether `b` is kept packed.
template <typename T>
absl::Status PackedGemm(ThreadPool& pool, const GemmShape& shape, Operands<T> data,
                        const Epilogue& epilogue = {}, Scratch* scratch = nullptr);

// For routines that have no epilogue of their own. `routine` sets the matrix that it is given.
absl::Status WithEpilogue(ThreadPool& pool, int64_t rows, int64_t columns, float* result,
                          const Epilogue& epilogue, Scratch& scratch,
                          absl::FunctionRef<absl::Status(float*)> routine);

}  // namespace headrace::se
