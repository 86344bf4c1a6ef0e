// The pointwise primitives, as lane code.
#pragma once

#include <optional>
#include <string_view>

#include "tensorflow/core/codegen/lanes/lane_code.h"
#include "tensorflow/core/framework/types.h"

namespace headrace {

// Whether a lane can hold the type. A bool is held as a mask.
constexpr bool FitsLanes(DataType type) {
  return type == DataType::kFloat || type == DataType::kInt32 || type == DataType::kBool ||
         type == DataType::kUint8;
}

class LaneFunction {
 public:
  using Inputs = std::array<LaneValue, 3>;
  using Tracer = LaneValue (*)(const Inputs&);

  // `name` is that of a primitive, or "Copy", "Cast" or "Select". `operand` is the type of the last
  // operand. Finds nothing for those that branch or can fail.
  static const LaneFunction* Find(std::string_view name, DataType operand, DataType result);

  LaneFunction(std::string_view name, int cost, Tracer tracer)
      : name_(name), cost_(cost), tracer_(tracer) {}

  std::string_view name() const { return name_; }
  int cost() const { return cost_; }  // As in primitives.def.

  LaneValue Append(LaneBuilder& builder, const Inputs& inputs) const;

 private:
  std::string_view name_;
  int cost_;
  Tracer tracer_;
};

// These convert between a type's form in memory and its form in a lane.
LaneValue LoadLanes(LaneBuilder& builder, DataType type, int operand);
LaneValue StoreLanes(LaneBuilder& builder, DataType type, int operand, LaneValue value);
LaneValue ConstantLanes(LaneBuilder& builder, DataType type, const void* element);

}  // namespace headrace
