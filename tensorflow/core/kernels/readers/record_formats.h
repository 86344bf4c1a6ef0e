// How each kind of reader cuts a file into records.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "tensorflow/core/framework/node_info.h"

namespace headrace {

struct KeyedRecord {
  std::string key;
  std::string value;
};

// Each call yields a file's next record, or nothing at its end. It may block.
using RecordCursor = std::function<absl::StatusOr<std::optional<KeyedRecord>>()>;

struct RecordFormat {
  // The format that a reader's node asks for.
  static absl::StatusOr<RecordFormat> Of(const NodeInfo& node);

  std::string kind;  // "TextLineReader", ...
  bool has_one_record_per_file = false;
  std::function<absl::StatusOr<RecordCursor>(const std::string& path)> open;  // May block.
};

}  // namespace headrace
