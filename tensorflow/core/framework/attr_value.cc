#include "tensorflow/core/framework/attr_value.h"

#include "absl/strings/escaping.h"
#include "absl/strings/str_join.h"

namespace headrace {
namespace {

// Calls `function` with a value of the C++ type behind `kind`.
template <typename Function>
auto WithAttrKind(AttrKind kind, Function function) {
  switch (kind) {
    case AttrKind::kString:
      return function(std::string());
    case AttrKind::kFloat:
      return function(float{});
    case AttrKind::kBool:
      return function(bool{});
    case AttrKind::kType:
      return function(DataType{});
    case AttrKind::kShape:
      return function(PartialShape());
    case AttrKind::kTensor:
      return function(Tensor());
    case AttrKind::kFunc:
      return function(FunctionRef());
    default:
      return function(int64_t{});
  }
}

template <typename T>
std::string DescribeAttr(const T& value) {
  if constexpr (std::is_same_v<T, std::string>) {
    return absl::StrCat("\"", absl::CEscape(value), "\"");
  } else if constexpr (std::is_same_v<T, bool>) {
    return value ? "true" : "false";
  } else if constexpr (std::is_same_v<T, Tensor>) {
    return absl::StrCat("Tensor<", value.dtype(), value.shape(), ">");
  } else if constexpr (std::is_same_v<T, FunctionRef>) {
    return value.name;
  } else {
    return absl::StrCat(value);
  }
}

}  // namespace

std::string AttrType::ToString() const {
  constexpr const char* kNames[] = {"none", "string", "int",    "float", "bool",
                                    "type", "shape",  "tensor", "func",  "placeholder"};
  const char* name = kNames[static_cast<int>(kind)];
  return is_list ? absl::StrCat("list(", name, ")") : name;
}

AttrValue AttrValue::EmptyList(AttrKind kind) {
  return WithAttrKind(kind, [](auto item) { return AttrValue(std::vector<decltype(item)>()); });
}

int64_t AttrValue::list_size() const {
  return WithAttrKind(type_.kind, [&](auto item) {
    return static_cast<int64_t>(get_if<std::vector<decltype(item)>>()->size());
  });
}

std::string AttrValue::ToString() const {
  if (!has_value()) return "<none>";
  if (const auto* placeholder = get_if<AttrPlaceholder>()) return "$" + placeholder->name;
  return WithAttrKind(type_.kind, [&](auto item) {
    using T = decltype(item);
    if (!type_.is_list) return DescribeAttr(*get_if<T>());
    std::vector<std::string> items;
    for (const T& value : *get_if<std::vector<T>>()) items.push_back(DescribeAttr(value));
    return absl::StrCat("[", absl::StrJoin(items, ", "), "]");
  });
}

}  // namespace headrace
