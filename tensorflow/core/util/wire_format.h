// The runtime's plain types as serialized protocol buffers, for code that needs no messages.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tensorflow/core/public/session.h"
#include "tensorflow/core/util/graph_def.h"

namespace headrace {

// Equal values give equal bytes. A message cannot be larger than 2 GB.
absl::StatusOr<std::string> Serialize(const PartialShape& shape);
absl::StatusOr<std::string> Serialize(const AttrValue& value);
absl::StatusOr<std::string> Serialize(const NodeDef& node);
absl::StatusOr<std::string> Serialize(const OpDef& op);
absl::StatusOr<std::string> Serialize(const std::vector<const OpDef*>& ops);  // An OpList.
absl::StatusOr<std::string> Serialize(const FunctionDef& function);
absl::StatusOr<std::string> Serialize(const VersionDef& versions);
absl::StatusOr<std::string> Serialize(const GraphDef& graph);
absl::StatusOr<std::string> Serialize(const RunMetadata& metadata);

absl::StatusOr<PartialShape> ParseShapeProto(std::string_view bytes);
absl::StatusOr<AttrValue> ParseAttrValueProto(std::string_view bytes);
absl::StatusOr<FunctionDef> ParseFunctionDefProto(std::string_view bytes);
absl::StatusOr<GraphDef> ParseGraphDefProto(std::string_view bytes);
absl::StatusOr<SessionOptions> ParseConfigProto(std::string_view bytes);
absl::StatusOr<RunOptions> ParseRunOptionsProto(std::string_view bytes);

}  // namespace headrace
