#include "tensorflow/core/framework/types.h"

#include <iterator>

namespace headrace {
namespace {

struct TypeFacts {
  std::string_view name;
  int64_t size;
};

// In the order of the enumerators.
constexpr TypeFacts kTypeFacts[] = {
    {"invalid", 0},
    {"float", 4},
    {"double", 8},
    {"int32", 4},
    {"uint8", 1},
    {"int16", 2},
    {"int8", 1},
    {"string", sizeof(std::string)},
    {"complex64", 8},
    {"int64", 8},
    {"bool", 1},
    {"qint8", 1},
    {"quint8", 1},
    {"qint32", 4},
    {"bfloat16", 2},
    {"qint16", 2},
    {"quint16", 2},
    {"uint16", 2},
    {"complex128", 16},
    {"half", 2},
    {"resource", sizeof(ResourceHandle)},
    {"variant", sizeof(Variant)},
    {"uint32", 4},
    {"uint64", 8},
};

}  // namespace

int64_t SizeOf(DataType type) {
  return IsValid(type) ? kTypeFacts[static_cast<int>(BaseType(type))].size : 0;
}

std::string DataTypeName(DataType type) {
  if (!IsValid(type)) return absl::StrCat("invalid type ", static_cast<int>(type));
  return absl::StrCat(kTypeFacts[static_cast<int>(BaseType(type))].name, IsRef(type) ? "_ref" : "");
}

std::optional<DataType> ParseDataType(std::string_view name) {
  for (int i = 1; i < std::size(kTypeFacts); ++i) {
    if (kTypeFacts[i].name == name) return static_cast<DataType>(i);
  }
  return std::nullopt;
}

}  // namespace headrace
