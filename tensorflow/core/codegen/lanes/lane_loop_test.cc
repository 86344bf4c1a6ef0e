#include "tensorflow/core/codegen/lanes/lane_loop.h"

#include <cmath>
#include <random>

#include "gtest/gtest.h"
#include "tensorflow/core/codegen/lanes/lane_functions.h"
#include "tensorflow/core/codegen/pointwise.h"

namespace headrace {
namespace {

constexpr DataType kFloat = DataType::kFloat;

std::vector<LaneTarget> UsableTargets() {
  std::vector<LaneTarget> targets;
  for (const LaneTarget target : {LaneTarget::kPortable, LaneTarget::kAvx2, LaneTarget::kAvx512}) {
    if (target <= BestLaneTarget()) targets.push_back(target);
  }
  return targets;
}

void ExpectSame(float actual, float expected) {
  if (actual == expected || (std::isnan(actual) && std::isnan(expected))) return;
  EXPECT_NEAR(actual, expected, 2e-6 * std::abs(expected) + 1e-37);
}

TEST(LaneLoopTest, EveryPrimitiveAgreesWithItsPlainLoop) {
  const std::vector<float> values = {0, 1, -1, 0.3, -2.5, 7, 90, -110, 1e30, INFINITY, NAN};
  std::vector<float> x;
  std::vector<float> y;
  for (const float first : values) {
    x.insert(x.end(), values.size(), first);
    y.insert(y.end(), values.begin(), values.end());
  }
  const auto n = static_cast<int64_t>(x.size());
  int num_found = 0;
  for (const char* name : {
#define PRIMITIVE(name, ...) #name,
#include "tensorflow/core/codegen/primitives.def"
#undef PRIMITIVE
       }) {
    for (const DataType result : {kFloat, DataType::kBool}) {
      const LaneFunction* function = LaneFunction::Find(name, kFloat, result);
      if (function == nullptr) continue;
      ++num_found;
      std::vector<float> expected(n);
      Pointwise::Find(name, kFloat, result)->Run(kContiguous, &x[0], &y[0], &expected[0], n);
      LaneBuilder code;
      const LaneFunction::Inputs inputs = {LoadLanes(code, kFloat, 0), LoadLanes(code, kFloat, 1)};
      StoreLanes(code, result, 2, function->Append(code, inputs));
      const LaneLoopSpec spec = {
          code.code(), {{4, 0, true}, {4, 0, true}, {SizeOf(result), 0, true}}, n};
      for (const LaneTarget target : UsableTargets()) {
        SCOPED_TRACE(absl::StrCat(name, " on target ", target));
        std::vector<float> actual(n);
        void* const operands[] = {x.data(), y.data(), actual.data()};
        (*LaneLoop::Compile(spec, target))->Run(operands, 1);
        EXPECT_TRUE(result == kFloat || std::memcmp(&actual[0], &expected[0], n) == 0);
        for (int i = 0; i < n && result == kFloat; ++i) ExpectSame(actual[i], expected[i]);
      }
    }
  }
  EXPECT_GT(num_found, 50);
}

// Small whole numbers keep every result exact, whatever the order of a sum.
TEST(LaneLoopTest, RandomCodeAgreesWithTheInterpreter) {
  constexpr int64_t kRows = 3;
  constexpr int kInputs = 14;
  constexpr int kOutputs = 6;
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    LaneLoopSpec spec;
    spec.columns = 1 + random() % 150;
    LaneBuilder code;
    std::vector<LaneValue> values;
    std::vector<std::vector<float>> memory;
    const auto add_operand = [&](bool is_bytes, bool has_columns) {
      spec.operands.push_back({is_bytes ? 1 : 4, spec.columns + 2, has_columns});
      memory.emplace_back(kRows * (spec.columns + 2));
      for (float& x : memory.back()) x = static_cast<float>(random() % 7) - 3;
      return static_cast<int>(memory.size()) - 1;
    };
    const auto constant = [&](float x) { return ConstantLanes(code, kFloat, &x); };
    const auto pick = [&] { return values[random() % values.size()]; };
    for (int i = 0; i < kInputs; ++i) {
      const bool is_bytes = random() % 4 == 0;
      const LaneValue x = LoadLanes(code, kFloat, add_operand(is_bytes, random() % 4 != 0));
      values.push_back(is_bytes ? code.Add(LaneOp::kToFloat, x) : x);
    }
    for (int i = random() % 60; i > 0; --i) {
      const LaneOp ops[] = {LaneOp::kAdd, LaneOp::kSub, LaneOp::kMulAdd, LaneOp::kNegMulAdd,
                            LaneOp::kSelect};
      const LaneOp op = ops[random() % std::size(ops)];
      LaneValue x = random() % 8 == 0 ? constant(2) : pick();
      if (op == LaneOp::kSelect) x = code.AddNumbered(LaneOp::kCompare, kIsLess, x, pick());
      x = code.Add(op, x, pick(), op <= LaneOp::kSub ? kNoLaneValue : pick());
      values.push_back(
          code.Add(LaneOp::kMin, code.Add(LaneOp::kMax, x, constant(-9)), constant(9)));
    }
    for (int i = 0; i < kOutputs; ++i) {
      if (i % 3 == 0) StoreLanes(code, kFloat, add_operand(false, true), pick());
      if (i % 3 == 1) code.AddNumbered(LaneOp::kSumRow, add_operand(false, false), pick());
      if (i % 3 == 2) {
        StoreLanes(code, DataType::kBool, add_operand(true, true),
                   code.AddNumbered(LaneOp::kCompare, kIsLess, pick(), pick()));
      }
    }
    spec.code = code.code();
    std::vector<std::vector<float>> expected;
    for (const LaneTarget target : UsableTargets()) {
      std::vector<std::vector<float>> actual = memory;
      std::vector<void*> operands;
      for (std::vector<float>& operand : actual) operands.push_back(operand.data());
      (*LaneLoop::Compile(spec, target))->Run(operands.data(), kRows);
      if (target == LaneTarget::kPortable) expected = actual;
      ASSERT_EQ(actual, expected) << "trial " << trial;
    }
    ASSERT_NE(expected, memory);
  }
}

}  // namespace
}  // namespace headrace
