// Lane code, run over the rows of matrices.
#pragma once

#include <memory>
#include <vector>

#include "tensorflow/core/codegen/lanes/lane_code.h"
#include "tensorflow/core/lib/errors.h"

namespace headrace {

struct LaneOperand {
  int64_t element_size;  // 1 or 4.
  int64_t row_stride;    // In elements.
  bool has_columns;      // If not, one element stands for the whole row.
};

// An element is loaded and stored in the order of the code, so an output may be the same memory as
// an input that is loaded before it is stored.
struct LaneLoopSpec {
  std::vector<LaneInstruction> code;
  std::vector<LaneOperand> operands;
  int64_t columns = 0;  // Positive, and below 2^24.
};

enum class LaneTarget { kPortable, kAvx2, kAvx512 };

// The widest that this processor has.
LaneTarget BestLaneTarget();

// Thread-safe.
class LaneLoop {
 public:
  // Equal loops that exist at one time share their code.
  static absl::StatusOr<std::shared_ptr<const LaneLoop>> Compile(
      const LaneLoopSpec& spec, LaneTarget target = BestLaneTarget());

  virtual ~LaneLoop() = default;

  // `operands` point to their first rows, of which there is at least one.
  void Run(void* const* operands, int64_t rows) const { entry_(operands, rows, this); }

  // What Run calls.
  using Entry = void (*)(void* const* operands, int64_t rows, const LaneLoop* self);
  Entry entry() const { return entry_; }

 protected:
  Entry entry_ = nullptr;
};

}  // namespace headrace
