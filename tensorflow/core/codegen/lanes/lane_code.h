// Straight-line code on 32-bit lanes: the form in which a fused loop reaches a generator.
// A lane holds a float, an integer, or a mask whose bits are all set or all clear.
#pragma once

#include <array>
#include <cstdint>
#include <tuple>
#include <vector>

#include "absl/container/flat_hash_map.h"

namespace headrace {

enum class LaneOp : uint8_t {
  kConstant,  // `number` is its bits.

  // `number` is the operand. A byte is widened with zeros, and narrowed from [0, 255].
  kLoad,
  kStore,
  kSumRow,  // Adds the floats of a whole row to the operand's one element for that row.

  // Floats. Min and Max yield b if either is NaN.
  kAdd,
  kSub,
  kMul,
  kDiv,
  kMin,
  kMax,
  kSqrt,
  kMulAdd,     // a * b + c
  kNegMulAdd,  // c - a * b
  kRound,      // `number` is a Rounding.
  kCompare,    // `number` is a Comparison.

  // Bits.
  kAnd,
  kOr,
  kXor,
  kAndNot,  // ~a & b
  kSelect,  // a ? b : c

  // Signed integers, which wrap around. A shift is by `number`.
  kIntAdd,
  kIntSub,
  kIntMul,
  kIntEqual,
  kIntGreater,
  kShiftLeft,
  kShiftRight,
  kToFloat,
  kToNearestInt,
};

// Numbered as x86 encodes them.
enum Rounding : uint32_t { kRoundToEven = 0, kRoundDown = 1, kRoundUp = 2 };
enum Comparison : uint32_t { kIsEqual = 0, kIsLess = 1, kIsLessOrEqual = 2, kIsUnordered = 3 };

// A value goes by the position of the instruction that yields it.
using LaneValue = int32_t;
inline constexpr LaneValue kNoLaneValue = -1;

struct LaneInstruction {
  LaneOp op;
  std::array<LaneValue, 3> inputs;
  uint32_t number;
};

// Appends instructions, but none that is there already.
class LaneBuilder {
 public:
  LaneValue Add(LaneOp op, LaneValue a, LaneValue b = kNoLaneValue, LaneValue c = kNoLaneValue) {
    return Append({op, {a, b, c}, 0});
  }
  LaneValue AddNumbered(LaneOp op, uint32_t number, LaneValue a = kNoLaneValue,
                        LaneValue b = kNoLaneValue) {
    return Append({op, {a, b, kNoLaneValue}, number});
  }
  LaneValue Constant(uint32_t bits) { return AddNumbered(LaneOp::kConstant, bits); }

  const std::vector<LaneInstruction>& code() const { return code_; }

 private:
  LaneValue Append(const LaneInstruction& instruction) {
    const auto [found, is_new] = known_.try_emplace(
        std::tuple(instruction.op, instruction.inputs, instruction.number), code_.size());
    if (is_new) code_.push_back(instruction);
    return found->second;
  }

  std::vector<LaneInstruction> code_;
  absl::flat_hash_map<std::tuple<LaneOp, std::array<LaneValue, 3>, uint32_t>, LaneValue> known_;
};

}  // namespace headrace
