#include "tensorflow/core/codegen/lanes/lane_functions.h"

#include "hwy/base.h"
#include "tensorflow/core/codegen/lanes/traced_vectors.h"
#include "tensorflow/core/codegen/loops.h"

namespace headrace::traced {
namespace {

namespace hn = hwy::traced;
using hn::Floats;
using hn::Ints;
using hn::Mask;

Floats k(double value) { return hn::Set(hn::Tag<float>(), value); }  // NOLINT: the table's name.
Ints Int(int32_t value) { return hn::Set(hn::Tag<int32_t>(), value); }

namespace vec {
#include "tensorflow/core/codegen/vector_math.inc"

// These look at their lanes to choose a method.
std::nullptr_t Power(Floats, Floats) { return nullptr; }
std::nullptr_t Sine(Floats) { return nullptr; }
std::nullptr_t Cosine(Floats) { return nullptr; }
}  // namespace vec

class FunctionTable {
 public:
  FunctionTable() {
#define PRIMITIVE(name, arity, types, cost, scalar, vector) \
  Add<Floats>(#name, cost,                                  \
              [](Floats x [[maybe_unused]], Floats y [[maybe_unused]]) { return vector; });
#include "tensorflow/core/codegen/primitives.def"
#undef PRIMITIVE
    AddIntegers();
    AddCasts();
    Add<Mask>("LogicalAnd", 1, [](Mask x, Mask y) { return hn::And(x, y); });
    Add<Mask>("LogicalOr", 1, [](Mask x, Mask y) { return hn::Or(x, y); });
    Add<Mask>("LogicalNot", 1, [](Mask x, Mask) { return hn::Not(x); });
    for (const DataType type :
         {DataType::kFloat, DataType::kInt32, DataType::kBool, DataType::kUint8}) {
      Put("Copy", type, type, 0, [](const LaneFunction::Inputs& in) { return in[0]; });
      Put("Select", type, type, 1, [](const LaneFunction::Inputs& in) {
        return hn::builder->Add(LaneOp::kSelect, in[0], in[1], in[2]);
      });
    }
  }

  const LaneFunction* Find(std::string_view name, DataType operand, DataType result) const {
    const auto found = functions_.find(std::tuple(name, operand, result));
    return found == functions_.end() ? nullptr : &found->second;
  }

 private:
  void AddIntegers() {
    Add<Ints>("Add", 1, [](Ints x, Ints y) { return x + y; });
    Add<Ints>("Sub", 1, [](Ints x, Ints y) { return x - y; });
    Add<Ints>("Mul", 1, [](Ints x, Ints y) { return x * y; });
    Add<Ints>("Neg", 1, [](Ints x, Ints) { return Int(0) - x; });
    Add<Ints>("Maximum", 1, [](Ints x, Ints y) { return hn::IfThenElse(x > y, x, y); });
    Add<Ints>("Minimum", 1, [](Ints x, Ints y) { return hn::IfThenElse(x > y, y, x); });
    Add<Ints>("Equal", 1, [](Ints x, Ints y) { return x == y; });
    Add<Ints>("NotEqual", 1, [](Ints x, Ints y) { return hn::Not(x == y); });
    Add<Ints>("Greater", 1, [](Ints x, Ints y) { return x > y; });
    Add<Ints>("Less", 1, [](Ints x, Ints y) { return y > x; });
    Add<Ints>("GreaterEqual", 1, [](Ints x, Ints y) { return hn::Not(y > x); });
    Add<Ints>("LessEqual", 1, [](Ints x, Ints y) { return hn::Not(x > y); });
  }

  void AddCasts() {
    Add<Mask>("Cast", 1, [](Mask x, Mask) { return hn::IfThenElseZero(x, k(1)); });
    Add<Mask>("Cast", 1, [](Mask x, Mask) { return hn::IfThenElseZero(x, Int(1)); });
    Add<Floats>("Cast", 1, [](Floats x, Floats) { return hn::Not(x == k(0)); });
    Add<Ints>("Cast", 1, [](Ints x, Ints) { return hn::Not(x == Int(0)); });
    for (const DataType type : {DataType::kInt32, DataType::kUint8}) {
      Put("Cast", type, DataType::kFloat, 1,
          [](const LaneFunction::Inputs& in) { return hn::builder->Add(LaneOp::kToFloat, in[0]); });
    }
  }

  template <class V, typename Function>
  void Add(std::string_view name, int cost, Function function) {
    using Result = decltype(function(V(), V()));
    if constexpr (!std::is_null_pointer_v<Result>) {
      static const Function kept = function;  // Each lambda has a type, and so a copy, of its own.
      Put(name, kDataTypeOf<typename V::T>, kDataTypeOf<typename Result::T>, cost,
          [](const LaneFunction::Inputs& in) { return kept(V{in[0]}, V{in[1]}).value; });
    }
  }

  void Put(std::string_view name, DataType operand, DataType result, int cost,
           LaneFunction::Tracer tracer) {
    functions_.try_emplace(std::tuple(name, operand, result), name, cost, tracer);
  }

  absl::flat_hash_map<std::tuple<std::string_view, DataType, DataType>, LaneFunction> functions_;
};

}  // namespace
}  // namespace headrace::traced

namespace headrace {

const LaneFunction* LaneFunction::Find(std::string_view name, DataType operand, DataType result) {
  static const auto& table = *new traced::FunctionTable;
  return table.Find(name, operand, result);
}

LaneValue LaneFunction::Append(LaneBuilder& builder, const Inputs& inputs) const {
  hwy::traced::builder = &builder;
  return tracer_(inputs);
}

LaneValue LoadLanes(LaneBuilder& builder, DataType type, int operand) {
  const LaneValue value = builder.AddNumbered(LaneOp::kLoad, operand);
  return type == DataType::kBool ? builder.Add(LaneOp::kIntGreater, value, builder.Constant(0))
                                 : value;
}

LaneValue StoreLanes(LaneBuilder& builder, DataType type, int operand, LaneValue value) {
  if (type == DataType::kBool) value = builder.Add(LaneOp::kAnd, value, builder.Constant(1));
  return builder.AddNumbered(LaneOp::kStore, operand, value);
}

LaneValue ConstantLanes(LaneBuilder& builder, DataType type, const void* element) {
  uint32_t bits = 0;
  std::memcpy(&bits, element, SizeOf(type));
  return builder.Constant(type == DataType::kBool && bits != 0 ? ~0U : bits);
}

}  // namespace headrace
