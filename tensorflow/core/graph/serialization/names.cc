#include "tensorflow/core/graph/serialization/names.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"

namespace headrace {

OutputName OutputName::Parse(std::string_view text) {
  if (absl::ConsumePrefix(&text, "^")) return {std::string(text), kControlIndex};
  const size_t colon = text.rfind(':');
  int index = 0;
  if (colon != text.npos && absl::SimpleAtoi(text.substr(colon + 1), &index) && index >= 0) {
    return {std::string(text.substr(0, colon)), index};
  }
  return {std::string(text), 0};
}

absl::Status CheckNodeName(std::string_view name) {
  const auto allowed = [](char c) {
    return absl::ascii_isalnum(c) || std::string_view("._-/>").find(c) != std::string_view::npos;
  };
  if (name.empty()) return errors::InvalidArgument("A node's name cannot be empty");
  if (std::all_of(name.begin(), name.end(), allowed)) return absl::OkStatus();
  return errors::InvalidArgument("Node '", name, "': Node name contains invalid characters");
}

void TakenNames::Take(std::string_view name) {
  while (names_.emplace(name).second) {
    const size_t slash = name.rfind('/');
    if (slash == name.npos) return;
    name = name.substr(0, slash);
  }
}

std::string TakenNames::TakeVariantOf(std::string_view name) {
  for (int suffix = 1;; ++suffix) {
    std::string variant = absl::StrCat(name, "_", suffix);
    if (contains(variant)) continue;
    Take(variant);
    return variant;
  }
}

}  // namespace headrace
