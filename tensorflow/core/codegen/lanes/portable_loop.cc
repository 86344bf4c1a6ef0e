#include <algorithm>
#include <cstring>
#include <numeric>

#include "hwy/highway.h"
#include "tensorflow/core/codegen/lanes/generators.h"

namespace headrace {
namespace {

namespace hs = hwy::HWY_NAMESPACE;  // The instruction set that every x86-64 has.

class PortableLoop final : public LaneLoop {
 public:
  explicit PortableLoop(LaneLoopSpec spec) : spec_(std::move(spec)) {
    entry_ = [](void* const* operands, int64_t rows, const LaneLoop* self) {
      static_cast<const PortableLoop*>(self)->Interpret(operands, rows);
    };
  }

 private:
  static constexpr int64_t kBlock = 64;
  using Block = std::array<float, kBlock>;  // Integers and masks lie in it as their bits.

  void Interpret(void* const* operands, int64_t rows) const {
    thread_local std::vector<Block> values;
    values.resize(std::max(values.size(), spec_.code.size()));
    for (int64_t row = 0; row < rows; ++row) {
      for (int64_t column = 0; column < spec_.columns; column += kBlock) {
        const int64_t count = std::min(kBlock, spec_.columns - column);
        for (size_t i = 0; i < spec_.code.size(); ++i) {
          const LaneInstruction& instruction = spec_.code[i];
          if (instruction.op < LaneOp::kLoad || instruction.op > LaneOp::kSumRow) {
            Compute(instruction, values.data(), count, values[i]);
            continue;
          }
          const LaneOperand& operand = spec_.operands[instruction.number];
          const int64_t at = row * operand.row_stride + (operand.has_columns ? column : 0);
          auto* data = static_cast<uint8_t*>(operands[instruction.number]);
          Move(instruction.op, operand, data + at * operand.element_size, count,
               values[instruction.op == LaneOp::kLoad ? i : instruction.inputs[0]]);
        }
      }
    }
  }

  static void Move(LaneOp op, const LaneOperand& operand, uint8_t* data, int64_t count,
                   Block& lanes) {
    if (op == LaneOp::kSumRow) {
      *reinterpret_cast<float*>(data) += std::accumulate(&lanes[0], &lanes[0] + count, 0.0F);
    } else if (operand.has_columns && operand.element_size == sizeof(float)) {
      const int64_t bytes = count * operand.element_size;
      op == LaneOp::kLoad ? std::memcpy(&lanes, data, bytes) : std::memcpy(data, &lanes, bytes);
    } else if (op == LaneOp::kStore) {
      for (int64_t i = 0; i < count; ++i) data[i] = hwy::BitCastScalar<uint32_t>(lanes[i]);
    } else {
      for (int64_t i = 0; i < count; ++i) {
        lanes[i] = operand.element_size == 1
                       ? hwy::BitCastScalar<float>(uint32_t{data[operand.has_columns ? i : 0]})
                       : *reinterpret_cast<const float*>(data);
      }
    }
  }

  static void Compute(const LaneInstruction& instruction, const Block* values, int64_t count,
                      Block& out) {
    const hs::ScalableTag<float> d;
    const hs::RebindToSigned<decltype(d)> di;
    const auto each = [&](auto function) {
      for (int64_t at = 0; at < count; at += hs::MaxLanes(d)) {
        const auto input = [&](int i) {
          return hs::LoadU(d, &values[std::max(instruction.inputs[i], 0)][at]);
        };
        hs::StoreU(hs::BitCast(d, function(input(0), input(1), input(2))), d, &out[at]);
      }
    };
    const auto as_int = [&](auto x) { return hs::BitCast(di, x); };
    const uint32_t n = instruction.number;
#define LANE_CASE(op, ...)                                                                       \
  case LaneOp::op:                                                                               \
    return each([&]([[maybe_unused]] auto a, [[maybe_unused]] auto b, [[maybe_unused]] auto c) { \
      return __VA_ARGS__;                                                                        \
    })
    switch (instruction.op) {
      LANE_CASE(kConstant, hs::Set(di, static_cast<int32_t>(n)));
      LANE_CASE(kAdd, a + b);
      LANE_CASE(kSub, a - b);
      LANE_CASE(kMul, a * b);
      LANE_CASE(kDiv, a / b);
      LANE_CASE(kMin, hs::Min(a, b));
      LANE_CASE(kMax, hs::Max(a, b));
      LANE_CASE(kSqrt, hs::Sqrt(a));
      LANE_CASE(kMulAdd, hs::MulAdd(a, b, c));
      LANE_CASE(kNegMulAdd, hs::NegMulAdd(a, b, c));
      LANE_CASE(kRound, n == kRoundDown ? hs::Floor(a)
                        : n == kRoundUp ? hs::Ceil(a)
                                        : hs::Round(a));
      LANE_CASE(kCompare, hs::VecFromMask(d, n == kIsEqual         ? a == b
                                             : n == kIsLess        ? a < b
                                             : n == kIsLessOrEqual ? a <= b
                                                                   : hs::IsEitherNaN(a, b)));
      LANE_CASE(kAnd, hs::And(a, b));
      LANE_CASE(kOr, hs::Or(a, b));
      LANE_CASE(kXor, hs::Xor(a, b));
      LANE_CASE(kAndNot, hs::AndNot(a, b));
      LANE_CASE(kSelect, hs::BitwiseIfThenElse(a, b, c));
      LANE_CASE(kIntAdd, as_int(a) + as_int(b));
      LANE_CASE(kIntSub, as_int(a) - as_int(b));
      LANE_CASE(kIntMul, as_int(a) * as_int(b));
      LANE_CASE(kIntEqual, hs::VecFromMask(di, as_int(a) == as_int(b)));
      LANE_CASE(kIntGreater, hs::VecFromMask(di, as_int(a) > as_int(b)));
      LANE_CASE(kShiftLeft, hs::ShiftLeftSame(as_int(a), static_cast<int>(n)));
      LANE_CASE(kShiftRight, hs::ShiftRightSame(as_int(a), static_cast<int>(n)));
      LANE_CASE(kToFloat, hs::ConvertTo(d, as_int(a)));
      LANE_CASE(kToNearestInt, hs::NearestInt(a));
      default:
        return;  // The others move data.
    }
#undef LANE_CASE
  }

  const LaneLoopSpec spec_;
};

}  // namespace

std::shared_ptr<const LaneLoop> NewPortableLoop(const LaneLoopSpec& spec) {
  return std::make_shared<PortableLoop>(spec);
}

}  // namespace headrace
