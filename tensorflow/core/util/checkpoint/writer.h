// Writing checkpoints. A write that fails or is killed leaves whatever had the name before.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tensorflow/core/lib/cancellation.h"
#include "tensorflow/core/util/checkpoint/slices.h"

namespace headrace::checkpoint {

// A tensor, or one slice of it.
struct Item {
  std::string name;
  std::optional<SliceSpec> spec;
  Tensor value;
};

// Makes the folder if need be.
absl::Status WriteV2(const std::string& prefix, const std::vector<Item>& items,
                     const Cancellation& cancellation);

// Makes one checkpoint of several, whose files it moves.
absl::Status MergeV2(absl::Span<const std::string> prefixes, const std::string& merged);

absl::Status WriteV1(const std::string& path, const std::vector<Item>& items);

}  // namespace headrace::checkpoint
