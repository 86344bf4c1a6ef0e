#include "tensorflow/core/codegen/lanes/lane_loop.h"

#include <mutex>

#include "hwy/targets.h"
#include "tensorflow/core/codegen/lanes/generators.h"

namespace headrace {
namespace {

std::vector<int64_t> KeyOf(const LaneLoopSpec& spec, LaneTarget target) {
  std::vector<int64_t> key = {static_cast<int64_t>(target), spec.columns,
                              static_cast<int64_t>(spec.operands.size())};
  for (const LaneOperand& operand : spec.operands) {
    key.insert(key.end(), {operand.element_size * 2 + operand.has_columns, operand.row_stride});
  }
  for (const auto& [op, inputs, number] : spec.code) {
    key.insert(key.end(), {int64_t{number} << 8 | static_cast<uint8_t>(op), inputs[0],
                           int64_t{inputs[1]} * INT32_MAX + inputs[2]});
  }
  return key;
}

}  // namespace

LaneTarget BestLaneTarget() {
  static const int64_t supported = hwy::SupportedTargets();
  if ((supported & HWY_AVX3) != 0) return LaneTarget::kAvx512;
  return (supported & HWY_AVX2) != 0 ? LaneTarget::kAvx2 : LaneTarget::kPortable;
}

absl::StatusOr<std::shared_ptr<const LaneLoop>> LaneLoop::Compile(const LaneLoopSpec& spec,
                                                                  LaneTarget target) {
  if (target == LaneTarget::kPortable) return NewPortableLoop(spec);
  static std::mutex mutex;
  static auto& known =
      *new absl::flat_hash_map<std::vector<int64_t>, std::weak_ptr<const LaneLoop>>;
  static size_t next_sweep = 0;
  const std::lock_guard lock(mutex);
  if (known.size() >= next_sweep) {
    absl::erase_if(known, [](const auto& entry) { return entry.second.expired(); });
    next_sweep = 2 * known.size() + 256;
  }
  std::weak_ptr<const LaneLoop>& shared = known[KeyOf(spec, target)];
  std::shared_ptr<const LaneLoop> loop = shared.lock();
  if (loop == nullptr) {
    TF_ASSIGN_OR_RETURN(loop, NewX86Loop(spec, target == LaneTarget::kAvx512));
    shared = loop;
  }
  return loop;
}

}  // namespace headrace
