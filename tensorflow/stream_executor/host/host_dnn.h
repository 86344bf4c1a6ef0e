#pragma once

#include <memory>

#include "tensorflow/core/platform/thread_pool.h"
#include "tensorflow/stream_executor/dnn.h"

namespace headrace::se {

// Chooses, for each shape, between oneDNN and our own kernels.
std::unique_ptr<Dnn> NewHostDnn(ThreadPool& pool);

}  // namespace headrace::se
