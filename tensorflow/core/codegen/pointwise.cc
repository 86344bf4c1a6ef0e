#include "tensorflow/core/codegen/pointwise.h"

#include <vector>

#include "tensorflow/core/codegen/conversion.h"
#include "tensorflow/core/codegen/doubles/double_loops.h"
#include "tensorflow/core/codegen/scalar_math.h"

namespace headrace {
namespace scalar {
namespace {

#define PRIMITIVE(name, arity, types, cost, scalar, vector)                    \
  struct name {                                                                \
    static constexpr int kArity = arity;                                       \
    static constexpr bool kHasVector = std::string_view(#vector) != "nullptr"; \
    template <typename T>                                                      \
    static auto Apply(const T& x, [[maybe_unused]] const T& y,                 \
                      [[maybe_unused]] const char*& fault) {                   \
      return scalar;                                                           \
    }                                                                          \
  };
#include "tensorflow/core/codegen/primitives.def"
#undef PRIMITIVE

template <typename P, typename T>
using ResultOf = decltype(P::Apply(T(), T(), std::declval<const char*&>()));

template <typename P, typename T, Form kForm>
const char* PlainLoop(const void* x_data, const void* y_data, void* out, int64_t n) {
  const T* x = static_cast<const T*>(x_data);
  const T* y = P::kArity == 1 ? x : static_cast<const T*>(y_data);
  const char* fault = nullptr;
  if (n == 0) return fault;
  const T single = kForm == kScalarX ? *x : kForm == kScalarY ? *y : T();
#pragma GCC ivdep
  for (int64_t i = 0; i < n; ++i) {
    static_cast<ResultOf<P, T>*>(out)[i] =
        P::Apply(kForm == kScalarX ? single : x[i], kForm == kScalarY ? single : y[i], fault);
  }
  return fault;
}

// A primitive in one of the types that it computes in.
struct Instance {
  DataType operands;
  DataType result;
  Loops loops;  // Null if VectorLoops has them.
};

template <typename P, typename T>
constexpr Instance MakeInstance() {
  Instance instance = {kDataTypeOf<T>, kDataTypeOf<ResultOf<P, T>>, {}};
  if constexpr (!(P::kHasVector && std::is_same_v<T, float>)) {
    instance.loops[kContiguous] = PlainLoop<P, T, kContiguous>;
    if constexpr (P::kArity == 2) {
      instance.loops[kScalarX] = PlainLoop<P, T, kScalarX>;
      instance.loops[kScalarY] = PlainLoop<P, T, kScalarY>;
    }
  }
  return instance;
}

template <typename P, typename... T>
constexpr std::array<Instance, sizeof...(T)> kInstances = {MakeInstance<P, T>()...};

template <typename P, typename... T>
constexpr absl::Span<const Instance> InstancesOf(TypeList<T...>) {
  return {kInstances<P, T...>.data(), sizeof...(T)};
}

struct Primitive {
  std::string_view name;
  int arity;
  int cost;
  absl::Span<const Instance> instances;

  // The narrowest instance that can hold `type`, or null.
  const Instance* For(DataType type) const {
    for (; type != DataType::kInvalid; type = WiderType(type)) {
      for (const Instance& instance : instances) {
        if (instance.operands == type) return &instance;
      }
    }
    return nullptr;
  }
};

constexpr std::array kPrimitives = {
#define PRIMITIVE(name, arity, types, cost, scalar, vector) \
  Primitive{#name, arity, cost, InstancesOf<name>(types)},
#include "tensorflow/core/codegen/primitives.def"
#undef PRIMITIVE
};

}  // namespace
}  // namespace scalar

absl::StatusOr<Pointwise> Pointwise::Find(std::string_view name, DataType operands,
                                          DataType result) {
  for (const scalar::Primitive& primitive : scalar::kPrimitives) {
    const scalar::Instance* instance = primitive.name == name ? primitive.For(operands) : nullptr;
    if (instance == nullptr) continue;
    const bool has_vector = instance->loops[kContiguous] == nullptr;
    Pointwise function;
    function.loops_ = has_vector ? VectorLoops(name) : instance->loops;
    const Loop wide = instance->operands == DataType::kDouble ? FindDoubleLoop(name) : nullptr;
    if (wide != nullptr) function.loops_[kContiguous] = wide;
    function.arity_ = primitive.arity;
    function.operand_size_ = SizeOf(operands);
    function.result_size_ = SizeOf(result);
    function.bytes_per_item_ =
        (has_vector ? 1 : 2) * SizeOf(instance->operands) * (primitive.arity + primitive.cost);
    if (instance->operands != operands) {
      function.widen_ = FindConverter(operands, instance->operands);
    }
    if (instance->result != result) {
      TF_ASSIGN_OR_RETURN(const Pointwise cast, Cast(instance->result, result));
      function.narrow_ = cast.loops_[kContiguous];
    }
    return function;
  }
  return errors::Unimplemented(name, " is not defined for the type ", operands);
}

absl::StatusOr<Pointwise> Pointwise::Cast(DataType from, DataType to) {
  Pointwise function;
  function.loops_[kContiguous] = FindConverter(from, to);
  if (function.loops_[kContiguous] == nullptr) {
    return errors::Unimplemented("Cast ", from, " to ", to, " is not supported");
  }
  function.operand_size_ = SizeOf(from);
  function.result_size_ = SizeOf(to);
  function.bytes_per_item_ = SizeOf(from) + SizeOf(to);
  return function;
}

const char* Pointwise::RunConverting(Form form, const void* x, const void* y, void* out,
                                     int64_t n) const {
  constexpr int64_t kBlock = 256;
  alignas(64) std::array<std::array<std::byte, kBlock * sizeof(complex128)>, 3> wide;
  for (int64_t begin = 0; begin < n; begin += kBlock) {
    const int64_t count = std::min(kBlock, n - begin);
    const auto widened = [&](const void* data, bool is_scalar, void* buffer) -> const void* {
      data = static_cast<const std::byte*>(data) + (is_scalar ? 0 : begin * operand_size_);
      if (widen_ == nullptr) return data;
      widen_(data, nullptr, buffer, is_scalar ? 1 : count);
      return buffer;
    };
    void* result = static_cast<std::byte*>(out) + begin * result_size_;
    const char* fault =
        loops_[form](widened(x, form == kScalarX, wide[0].data()),
                     arity_ == 2 ? widened(y, form == kScalarY, wide[1].data()) : nullptr,
                     narrow_ == nullptr ? result : wide[2].data(), count);
    if (fault != nullptr) return fault;
    if (narrow_ != nullptr) narrow_(wide[2].data(), nullptr, result, count);
  }
  return nullptr;
}

}  // namespace headrace
