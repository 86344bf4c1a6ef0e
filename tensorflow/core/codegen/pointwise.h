// A primitive of primitives.def, bound to element types.
#pragma once

#include "tensorflow/core/codegen/loops.h"
#include "tensorflow/core/framework/types.h"

namespace headrace {

// Finding one is a search by name: do it in a kernel's Init.
class Pointwise {
 public:
  // Operands of a type that the primitive does not compute in are widened, a block at a time.
  static absl::StatusOr<Pointwise> Find(std::string_view name, DataType operands, DataType result);
  static absl::StatusOr<Pointwise> Find(std::string_view name, DataType type) {
    return Find(name, type, type);
  }

  // The unary function that converts between two types.
  static absl::StatusOr<Pointwise> Cast(DataType from, DataType to);

  // See Loop.
  const char* Run(Form form, const void* x, const void* y, void* out, int64_t n) const {
    return widen_ == nullptr && narrow_ == nullptr ? loops_[form](x, y, out, n)
                                                   : RunConverting(form, x, y, out, n);
  }

  int64_t operand_size() const { return operand_size_; }
  int64_t result_size() const { return result_size_; }

  // The work of one element, in ParallelFor's unit.
  int64_t bytes_per_item() const { return bytes_per_item_; }

 private:
  const char* RunConverting(Form form, const void* x, const void* y, void* out, int64_t n) const;

  Loops loops_ = {};
  Loop widen_ = nullptr;
  Loop narrow_ = nullptr;
  int64_t bytes_per_item_ = 0;
  int64_t operand_size_ = 0;
  int64_t result_size_ = 0;
  int arity_ = 1;
};

}  // namespace headrace
