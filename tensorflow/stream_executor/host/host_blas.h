#pragma once

#include <memory>

#include "tensorflow/core/platform/thread_pool.h"
#include "tensorflow/stream_executor/blas.h"

namespace headrace::se {

std::unique_ptr<Blas> NewHostBlas(ThreadPool& pool);

}  // namespace headrace::se
