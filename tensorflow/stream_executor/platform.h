// The only way to hardware: a Platform finds devices, and a StreamExecutor drives one.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "tensorflow/core/platform/thread_pool.h"
#include "tensorflow/stream_executor/stream.h"

namespace headrace::se {

// Thread-safe, and never destroyed.
class StreamExecutor {
 public:
  virtual ~StreamExecutor() = default;

  virtual int64_t memory_size() const = 0;

  // Slow, so callers cache. The memory is aligned to 64 bytes; null means that there is no room.
  virtual void* Allocate(int64_t bytes) = 0;
  virtual void Deallocate(void* data) = 0;

  // What the stream does on the host, it does on `pool`.
  virtual absl::StatusOr<std::unique_ptr<Stream>> CreateStream(ThreadPool& pool) = 0;
};

class Platform {
 public:
  virtual ~Platform() = default;

  virtual std::string_view name() const = 0;
  virtual int device_count() const = 0;
  virtual absl::StatusOr<StreamExecutor*> ExecutorFor(int ordinal) = 0;
};

}  // namespace headrace::se
