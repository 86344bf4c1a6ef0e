#include "tensorflow/core/codegen/conversion.h"

#include "tensorflow/core/codegen/scalar_math.h"

namespace headrace {
namespace {

template <typename To, typename From>
To ConvertElement(From x) {
  if constexpr (std::is_same_v<From, Half> || std::is_same_v<From, BFloat16>) {
    return ConvertElement<To, float>(x);
  } else if constexpr (std::is_same_v<To, bool>) {
    return x != From(0);
  } else if constexpr (scalar::kIsComplex<From> && !scalar::kIsComplex<To>) {
    return static_cast<To>(x.real());
  } else {
    return static_cast<To>(x);
  }
}

template <typename From, typename To>
const char* ConvertElements(const void* x, const void*, void* out, int64_t n) {
  // The compiler vectorises loads of bytes, but not of bools.
  using Stored = std::conditional_t<std::is_same_v<From, bool>, uint8_t, From>;
#pragma GCC ivdep
  for (int64_t i = 0; i < n; ++i) {
    static_cast<To*>(out)[i] = ConvertElement<To>(static_cast<const Stored*>(x)[i]);
  }
  return nullptr;
}

template <typename From, typename... To>
Loop ConverterFrom(DataType to) {
  Loop loop = nullptr;
  ((loop = to == kDataTypeOf<To> ? ConvertElements<From, To> : loop), ...);
  return loop;
}

template <typename... T>
Loop ConverterAmong(TypeList<T...>, DataType from, DataType to) {
  Loop loop = nullptr;
  ((loop = from == kDataTypeOf<T> ? ConverterFrom<T, T...>(to) : loop), ...);
  return loop;
}

}  // namespace

Loop FindConverter(DataType from, DataType to) {
  const bool to_half = from == DataType::kFloat && to == DataType::kHalf;
  if (to_half || (from == DataType::kHalf && to == DataType::kFloat)) {
    if (const Loop loop = VectorHalfConverter(to_half)) return loop;
  }
  return ConverterAmong(kNumberTypes + scalar::kBools, StorageType(from), StorageType(to));
}

DataType WiderType(DataType type) {
  switch (StorageType(type)) {
    case DataType::kHalf:
    case DataType::kBFloat16:
      return DataType::kFloat;
    case DataType::kFloat:
      return DataType::kDouble;
    case DataType::kComplex64:
      return DataType::kComplex128;
    case DataType::kInt8:
    case DataType::kUint8:
    case DataType::kInt16:
    case DataType::kUint16:
      return DataType::kInt32;
    case DataType::kInt32:
    case DataType::kUint32:
      return DataType::kInt64;
    default:
      return DataType::kInvalid;
  }
}

DataType StorageType(DataType type) {
  switch (type) {
    case DataType::kQint8:
      return DataType::kInt8;
    case DataType::kQuint8:
      return DataType::kUint8;
    case DataType::kQint16:
      return DataType::kInt16;
    case DataType::kQuint16:
      return DataType::kUint16;
    case DataType::kQint32:
      return DataType::kInt32;
    default:
      return type;
  }
}

}  // namespace headrace
