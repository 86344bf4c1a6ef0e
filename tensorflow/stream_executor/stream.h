#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "tensorflow/core/lib/errors.h"
#include "tensorflow/stream_executor/blas.h"
#include "tensorflow/stream_executor/dnn.h"

namespace headrace::se {

// A point in a stream's work.
class Event {
 public:
  virtual ~Event() = default;
  virtual bool IsReached() const = 0;
};

enum class CopyKind { kHostToDevice, kDeviceToHost, kDeviceToDevice };

// An ordered queue of work on one device. A call may return before its work is done, so memory that
// it names must stay valid until a later event, callback or Synchronize. Thread-safe.
class Stream {
 public:
  virtual ~Stream() = default;

  virtual absl::Status Copy(CopyKind kind, void* to, const void* from, int64_t bytes) = 0;
  virtual absl::Status Zero(void* to, int64_t bytes) = 0;

  virtual absl::StatusOr<std::unique_ptr<Event>> Record() = 0;

  // Holds later work back until `event`, from any stream of the platform, is reached.
  virtual absl::Status WaitFor(const Event& event) = 0;

  // Calls `callback` on some host thread once the work so far is done.
  virtual absl::Status Then(std::function<void()> callback) = 0;

  // Blocks until the work so far is done.
  virtual absl::Status Synchronize() = 0;

  // Libraries whose work goes on this stream.
  virtual Blas& blas() = 0;
  virtual Dnn& dnn() = 0;
};

}  // namespace headrace::se
