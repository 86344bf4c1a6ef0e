#include "tensorflow/core/framework/op_def.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace headrace {
namespace {

absl::Status Unparsable(std::string_view text) {
  return errors::InvalidArgument("Cannot parse '", text, "'");
}

// Removes the first `separator` and all that follows from `text`, and returns what followed.
std::optional<std::string_view> CutAt(std::string_view& text, std::string_view separator) {
  const size_t at = text.find(separator);
  if (at == std::string_view::npos) return std::nullopt;
  const std::string_view rest = absl::StripAsciiWhitespace(text.substr(at + separator.size()));
  text = absl::StripAsciiWhitespace(text.substr(0, at));
  return rest;
}

bool Unwrap(std::string_view& text, std::string_view open, std::string_view close) {
  if (text.size() < open.size() + close.size()) return false;
  if (!absl::StartsWith(text, open) || !absl::EndsWith(text, close)) return false;
  text = text.substr(open.size(), text.size() - open.size() - close.size());
  return true;
}

bool ParseItem(std::string_view text, int64_t& value) { return absl::SimpleAtoi(text, &value); }
bool ParseItem(std::string_view text, float& value) { return absl::SimpleAtof(text, &value); }
bool ParseItem(std::string_view text, bool& value) { return absl::SimpleAtob(text, &value); }

bool ParseItem(std::string_view text, std::string& value) {
  const bool quoted = Unwrap(text, "'", "'");
  value = text;
  return quoted;
}

bool ParseItem(std::string_view text, DataType& value) {
  value = ParseDataType(text).value_or(DataType::kInvalid);
  return IsValid(value);
}

bool ParseItem(std::string_view text, PartialShape& value) {
  value = text == "[]" ? PartialShape::Scalar() : PartialShape::Unknown();
  return text == "[]" || text == "unknown";
}

template <typename T>
absl::StatusOr<AttrValue> ParseLiteral(std::string_view text, bool is_list) {
  T item{};
  if (!is_list) {
    if (!ParseItem(text, item)) return Unparsable(text);
    return AttrValue(item);
  }
  std::vector<T> items;
  for (const std::string_view part : absl::StrSplit(text, ',', absl::SkipWhitespace())) {
    if (!ParseItem(absl::StripAsciiWhitespace(part), item)) return Unparsable(part);
    items.push_back(item);
  }
  return AttrValue(items);
}

absl::StatusOr<AttrValue> ParseDefault(std::string_view text, AttrType type) {
  if (type.is_list && !Unwrap(text, "[", "]")) return Unparsable(text);
  switch (type.kind) {
    case AttrKind::kString:
      return ParseLiteral<std::string>(text, type.is_list);
    case AttrKind::kInt:
      return ParseLiteral<int64_t>(text, type.is_list);
    case AttrKind::kFloat:
      return ParseLiteral<float>(text, type.is_list);
    case AttrKind::kBool:
      return ParseLiteral<bool>(text, type.is_list);
    case AttrKind::kType:
      return ParseLiteral<DataType>(text, type.is_list);
    case AttrKind::kShape:
      return ParseLiteral<PartialShape>(text, type.is_list);
    case AttrKind::kTensor: {  // Only a vector of bytes: "uint8[255, 0]".
      if (type.is_list || !Unwrap(text, "uint8[", "]")) return Unparsable(text);
      TF_ASSIGN_OR_RETURN(const AttrValue list, ParseLiteral<int64_t>(text, true));
      const auto& bytes = *list.get_if<std::vector<int64_t>>();
      return AttrValue(Tensor::Vector<uint8_t>({bytes.begin(), bytes.end()}));
    }
    default:
      return Unparsable(text);
  }
}

absl::StatusOr<AttrValue> ParseTypeSet(std::string_view text) {
  const DataTypes quantized = {DataType::kQint8, DataType::kQuint8, DataType::kQint32};
  DataTypes all;
  for (std::string_view name : absl::StrSplit(text, ',')) {
    name = absl::StripAsciiWhitespace(name);
    DataTypes types;
    if (name == "numbertype") {
      types = kNumberTypes;
      types.insert(types.end(), quantized.begin(), quantized.end());
    } else if (name == "realnumbertype") {
      types = kRealTypes;
    } else if (name == "quantizedtype") {
      types = quantized;
      types.insert(types.end(), {DataType::kQint16, DataType::kQuint16});
    } else if (!ParseItem(name, types.emplace_back())) {
      return Unparsable(name);
    }
    all.insert(all.end(), types.begin(), types.end());
  }
  return AttrValue(all);
}

}  // namespace

const AttrDef* OpDef::FindAttr(std::string_view attr_name) const {
  for (const AttrDef& attr : attrs) {
    if (attr.name == attr_name) return &attr;
  }
  return nullptr;
}

absl::StatusOr<AttrType> ParseAttrType(std::string_view text) {
  const bool is_list = Unwrap(text, "list(", ")");
  for (int i = static_cast<int>(AttrKind::kString); i <= static_cast<int>(AttrKind::kFunc); ++i) {
    const auto kind = static_cast<AttrKind>(i);
    if (AttrType{kind}.ToString() == text) return AttrType{kind, is_list};
  }
  return Unparsable(text);
}

absl::StatusOr<AttrDef> ParseAttrDef(std::string_view text) {
  std::string_view type = CutAt(text, ":").value_or("");
  const std::optional<std::string_view> default_value = CutAt(type, " = ");
  const std::optional<std::string_view> minimum = CutAt(type, ">=");
  AttrDef attr;
  attr.name = text;
  if (minimum && !ParseItem(*minimum, attr.minimum.emplace())) return Unparsable(*minimum);
  if (const absl::StatusOr<AttrType> plain = ParseAttrType(type); plain.ok()) {
    attr.type = *plain;
  } else {
    attr.type.is_list = Unwrap(type, "list(", ")");
    Unwrap(type, "{", "}");
    TF_ASSIGN_OR_RETURN(attr.allowed_values, absl::StartsWith(type, "'")
                                                 ? ParseLiteral<std::string>(type, true)
                                                 : ParseTypeSet(type));
    attr.type.kind = attr.allowed_values.type().kind;
  }
  if (default_value) {
    TF_ASSIGN_OR_RETURN(attr.default_value, ParseDefault(*default_value, attr.type));
  }
  return attr;
}

absl::StatusOr<ArgDef> ParseArgDef(std::string_view text, const OpDef& op) {
  std::string_view type = CutAt(text, ":").value_or("");
  ArgDef arg;
  arg.name = text;
  arg.is_ref = Unwrap(type, "Ref(", ")");
  if (const std::optional<std::string_view> element = CutAt(type, "*")) {
    const AttrDef* number = op.FindAttr(type);
    if (number == nullptr || number->type != kAttrTypeOf<int64_t>) return Unparsable(type);
    arg.number_attr = type;
    type = *element;
  }
  if (const AttrDef* attr = op.FindAttr(type); attr && attr->type.kind == AttrKind::kType) {
    (attr->type.is_list ? arg.type_list_attr : arg.type_attr) = type;
  } else if (!ParseItem(type, arg.type)) {
    return Unparsable(type);
  }
  return arg;
}

}  // namespace headrace
