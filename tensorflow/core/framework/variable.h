#pragma once

#include <mutex>
#include <string>

#include "tensorflow/core/framework/resource.h"
#include "tensorflow/core/framework/tensor.h"

namespace headrace {

// A tensor that steps update. A ref edge carries a pointer to one. Thread-safe.
//
// Plain elements are updated in place, so every tensor that aliases the value sees the update.
// Others, such as strings, cannot be written beside a reader: replace the whole value.
class Variable final : public Resource {
 public:
  Variable(std::string name, DataType dtype, PartialShape declared_shape = {})
      : name_(std::move(name)), dtype_(dtype), declared_shape_(std::move(declared_shape)) {}

  const std::string& name() const { return name_; }
  DataType dtype() const { return dtype_; }

  // What a validating Assign checks the first value against.
  const PartialShape& declared_shape() const { return declared_shape_; }

  // An alias of the value, or a tensor without one if the variable is not initialised.
  Tensor value() const {
    const std::lock_guard lock(value_mutex_);
    return value_;
  }

  // Nothing else may see `value`'s memory.
  void Replace(Tensor value) {
    const std::lock_guard lock(value_mutex_);
    value_ = std::move(value);
  }

  // Held by updates that have `use_locking`. Readers never take it.
  std::mutex& update_mutex() { return update_mutex_; }

  absl::Status Uninitialized() const {
    return errors::FailedPrecondition("Attempting to use uninitialized value ", name_);
  }

 private:
  const std::string name_;
  const DataType dtype_;
  const PartialShape declared_shape_;
  mutable std::mutex value_mutex_;
  std::mutex update_mutex_;
  Tensor value_;
};

}  // namespace headrace
