// Element types, and going from one known at run time to a C++ type.
#pragma once

#include <any>
#include <complex>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tensorflow/core/lib/errors.h"
#include "tensorflow/core/lib/float16.h"

namespace headrace {

// The numbers are those of types.proto and the C API.
enum class DataType : int32_t {
  kInvalid = 0,
  kFloat = 1,
  kDouble = 2,
  kInt32 = 3,
  kUint8 = 4,
  kInt16 = 5,
  kInt8 = 6,
  kString = 7,
  kComplex64 = 8,
  kInt64 = 9,
  kBool = 10,
  kQint8 = 11,
  kQuint8 = 12,
  kQint32 = 13,
  kBFloat16 = 14,
  kQint16 = 15,
  kQuint16 = 16,
  kUint16 = 17,
  kComplex128 = 18,
  kHalf = 19,
  kResource = 20,
  kVariant = 21,
  kUint32 = 22,
  kUint64 = 23,
};
using DataTypes = std::vector<DataType>;

// An edge that carries a variable, not a value, has a reference type. Tensors never do.
inline constexpr int kRefOffset = 100;
constexpr bool IsRef(DataType type) { return static_cast<int>(type) > kRefOffset; }
constexpr DataType BaseType(DataType type) {
  return IsRef(type) ? static_cast<DataType>(static_cast<int>(type) - kRefOffset) : type;
}
constexpr DataType RefType(DataType type) {
  return static_cast<DataType>(static_cast<int>(BaseType(type)) + kRefOffset);
}

// Whether the number names a type, or a reference to one.
constexpr bool IsValid(DataType type) {
  return BaseType(type) > DataType::kInvalid && BaseType(type) <= DataType::kUint64;
}

// Whether elements can be copied as bytes. The others own memory.
constexpr bool IsPlain(DataType type) {
  return type != DataType::kString && type != DataType::kResource && type != DataType::kVariant;
}

// Bytes per element in memory; 0 if the type is not valid.
int64_t SizeOf(DataType type);

// "float", "int32_ref", ...: the names in op declarations and messages.
std::string DataTypeName(DataType type);
std::optional<DataType> ParseDataType(std::string_view name);

template <typename Sink>
void AbslStringify(Sink& sink, DataType type) {
  sink.Append(DataTypeName(type));
}

// An element of type kResource: the address of something in a device's ResourceManager.
struct ResourceHandle {
  std::string device;
  std::string container;
  std::string name;
};

using Variant = std::any;
using complex64 = std::complex<float>;
using complex128 = std::complex<double>;

template <typename T>
inline constexpr DataType kDataTypeOf = DataType::kInvalid;
#define TF_MAP_TYPE(T, Name) \
  template <>                \
  inline constexpr DataType kDataTypeOf<T> = DataType::Name
TF_MAP_TYPE(float, kFloat);
TF_MAP_TYPE(double, kDouble);
TF_MAP_TYPE(Half, kHalf);
TF_MAP_TYPE(BFloat16, kBFloat16);
TF_MAP_TYPE(complex64, kComplex64);
TF_MAP_TYPE(complex128, kComplex128);
TF_MAP_TYPE(int8_t, kInt8);
TF_MAP_TYPE(int16_t, kInt16);
TF_MAP_TYPE(int32_t, kInt32);
TF_MAP_TYPE(int64_t, kInt64);
TF_MAP_TYPE(uint8_t, kUint8);
TF_MAP_TYPE(uint16_t, kUint16);
TF_MAP_TYPE(uint32_t, kUint32);
TF_MAP_TYPE(uint64_t, kUint64);
TF_MAP_TYPE(bool, kBool);
TF_MAP_TYPE(std::string, kString);
TF_MAP_TYPE(ResourceHandle, kResource);
TF_MAP_TYPE(Variant, kVariant);
#undef TF_MAP_TYPE

template <typename... T>
struct TypeList {
  operator DataTypes() const { return {kDataTypeOf<T>...}; }  // NOLINT
};
template <typename... A, typename... B>
constexpr TypeList<A..., B...> operator+(TypeList<A...>, TypeList<B...>) {
  return {};
}

inline constexpr TypeList<int32_t, int64_t> kIndexTypes;
inline constexpr TypeList<float, double> kWideFloatTypes;
inline constexpr TypeList<Half, BFloat16> kNarrowFloatTypes;
inline constexpr TypeList<complex64, complex128> kComplexTypes;
inline constexpr auto kFloatTypes = kWideFloatTypes + kNarrowFloatTypes;
inline constexpr auto kIntegerTypes =
    kIndexTypes + TypeList<int8_t, int16_t, uint8_t, uint16_t, uint32_t, uint64_t>();
inline constexpr auto kRealTypes = kFloatTypes + kIntegerTypes;
inline constexpr auto kNumberTypes = kRealTypes + kComplexTypes;

// Calls `function` with a value of the C++ type that `type` names, and returns its status:
//   return Dispatch(kIndexTypes, x.dtype(), [&](auto zero) { return Sum<decltype(zero)>(x); });
// The body is compiled once per type in the list, so keep it to the inner loop.
template <typename... T, typename Function>
absl::Status Dispatch(TypeList<T...>, DataType type, Function&& function) {
  absl::Status status;
  const bool found = ((type == kDataTypeOf<T> && (status = function(T{}), true)) || ...);
  return found ? status : errors::Unimplemented("The type ", type, " is not supported here");
}

}  // namespace headrace
