// The values of a node's attributes.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

#include "tensorflow/core/framework/tensor.h"

namespace headrace {

class AttrValue;
using AttrMap = std::map<std::string, AttrValue, std::less<>>;
struct FunctionRef;

// Within a function's body: stands for the function's own attribute of that name.
struct AttrPlaceholder {
  std::string name;
};

enum class AttrKind {
  kNone,
  kString,
  kInt,
  kFloat,
  kBool,
  kType,
  kShape,
  kTensor,
  kFunc,
  kPlaceholder
};

struct AttrType {
  AttrKind kind = AttrKind::kNone;
  bool is_list = false;

  std::string ToString() const;  // "int", "list(shape)", ...
  friend constexpr bool operator==(AttrType a, AttrType b) {
    return a.kind == b.kind && a.is_list == b.is_list;
  }
  friend constexpr bool operator!=(AttrType a, AttrType b) { return !(a == b); }
};

template <typename T>
inline constexpr AttrType kAttrTypeOf = {};
template <typename T>
inline constexpr AttrType kAttrTypeOf<std::vector<T>> = {kAttrTypeOf<T>.kind, true};
#define TF_MAP_ATTR(T, Kind) \
  template <>                \
  inline constexpr AttrType kAttrTypeOf<T> = {AttrKind::Kind}
TF_MAP_ATTR(std::string, kString);
TF_MAP_ATTR(int64_t, kInt);
TF_MAP_ATTR(float, kFloat);
TF_MAP_ATTR(bool, kBool);
TF_MAP_ATTR(DataType, kType);
TF_MAP_ATTR(PartialShape, kShape);
TF_MAP_ATTR(Tensor, kTensor);
TF_MAP_ATTR(FunctionRef, kFunc);
TF_MAP_ATTR(AttrPlaceholder, kPlaceholder);
#undef TF_MAP_ATTR

// One of the types above, or a std::vector of one. Immutable, and cheap to copy.
class AttrValue {
 public:
  AttrValue() = default;
  template <typename T, typename = std::enable_if_t<kAttrTypeOf<T>.kind != AttrKind::kNone>>
  AttrValue(T value)  // NOLINT: lets an AttrMap be written as a literal.
      : type_(kAttrTypeOf<T>), value_(std::make_shared<const T>(std::move(value))) {}

  static AttrValue EmptyList(AttrKind kind);

  AttrType type() const { return type_; }
  bool has_value() const { return value_ != nullptr; }

  // Null if the value has another type.
  template <typename T>
  const T* get_if() const {
    static_assert(kAttrTypeOf<T>.kind != AttrKind::kNone, "Not an attribute type");
    return type_ == kAttrTypeOf<T> ? static_cast<const T*>(value_.get()) : nullptr;
  }

  // Only for lists.
  int64_t list_size() const;

  // For messages. Tensors show only their type and shape.
  std::string ToString() const;

 private:
  AttrType type_;
  std::shared_ptr<const void> value_;
};

// A function's name, with values for its attributes.
struct FunctionRef {
  std::string name;
  AttrMap attrs;
};

}  // namespace headrace
