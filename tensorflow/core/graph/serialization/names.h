// The names of nodes and of their outputs in a stored graph.
#pragma once

#include <string>
#include <string_view>
#include <tuple>

#include "absl/container/flat_hash_set.h"
#include "tensorflow/core/lib/errors.h"

namespace headrace {

// The attribute that lists, each after kColocationPrefix, the nodes whose device a node shares.
inline constexpr char kColocationAttr[] = "_class";
inline constexpr char kColocationPrefix[] = "loc:@";

// The index that stands for a control edge.
inline constexpr int kControlIndex = -1;

struct OutputName {
  // Takes "node", "node:1" or "^node".
  static OutputName Parse(std::string_view text);

  friend bool operator<(const OutputName& a, const OutputName& b) {
    return std::tie(a.node, a.index) < std::tie(b.node, b.index);
  }

  std::string node;
  int index = 0;
};

absl::Status CheckNodeName(std::string_view name);

// Names that are taken. Taking "a/b" takes "a" too, so that no later scope is mixed up with it.
class TakenNames {
 public:
  void Take(std::string_view name);
  bool contains(std::string_view name) const { return names_.contains(name); }

  // Takes and returns the first of `name_1`, `name_2`, ... that is free.
  std::string TakeVariantOf(std::string_view name);

 private:
  absl::flat_hash_set<std::string> names_;
};

}  // namespace headrace
