// What the routines of BLAS and DNN are given, beside their shapes.
#pragma once

#include <cmath>
#include <cstdint>

#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
#include "tensorflow/core/lib/errors.h"

namespace headrace::se {

template <typename T>
struct Operands {
  const T* a;
  const T* b;
  T* result;
};

// What is done to each element of a result, in this order, while it is still in the cache.
struct Epilogue {
  bool IsEmpty() const {
    return !scale && !bias && !addend && low == -INFINITY && high == INFINITY;
  }

  // The same, for the part of the result that starts at `offset`, which is in `column`.
  Epilogue From(int64_t offset, int64_t column) const {
    return {scale ? scale + column : scale, bias ? bias + column : bias,
            addend ? addend + offset : addend, low, high};
  }

  const float* scale = nullptr;   // One for each column, or channel.
  const float* bias = nullptr;    // Likewise.
  const float* addend = nullptr;  // Like the result. If there is no scale, it may be the result.
  float low = -INFINITY;          // Clamping keeps a NaN.
  float high = INFINITY;
};

// Device memory that lasts until the call's work is done.
class Scratch {
 public:
  virtual ~Scratch() = default;
  virtual absl::StatusOr<void*> AllocateBytes(int64_t bytes) = 0;

  template <typename T>
  absl::StatusOr<T*> Allocate(int64_t count) {
    TF_ASSIGN_OR_RETURN(void* data, AllocateBytes(count * sizeof(T)));
    return static_cast<T*>(data);
  }

  // Operand `b` as `pack` writes it, kept from call to call until `b` changes; or null if keeping
  // it would not pay. `layout` tells one way of packing from another.
  virtual absl::StatusOr<const void*> KeptWeights(absl::Span<const int64_t> /*layout*/,
                                                  int64_t /*bytes*/,
                                                  absl::FunctionRef<void(void*)> /*pack*/) {
    return nullptr;
  }
};

}  // namespace headrace::se
