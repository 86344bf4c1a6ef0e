// What the code for the two versions shares.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "tensorflow/core/util/checkpoint/reader.h"
#include "tensorflow/core/util/checkpoint/writer.h"

namespace tensorflow {
class TensorShapeProto;
class TensorSliceProto;
class VersionDef;
}  // namespace tensorflow

namespace headrace::checkpoint {

// Each version's own revision number, which has never changed.
inline constexpr int kFormatRevision = 1;

absl::StatusOr<std::unique_ptr<Reader>> OpenV2(const std::string& prefix);
absl::StatusOr<std::unique_ptr<Reader>> OpenV1(const std::string& pattern,
                                               const std::vector<std::string>& shards);

inline bool IsStorable(DataType type) { return IsPlain(type) || type == DataType::kString; }
inline Box WholeBox(const Shape& shape) { return {Dims(shape.rank(), 0), shape}; }

// Fails unless each item can be stored, fits its slice, and agrees with others of its name.
absl::Status CheckItems(const std::vector<Item>& items);

absl::Status CheckRevision(const tensorflow::VersionDef& versions, std::string_view path);

// An entry without parts. Fails unless the type and shape are possible.
absl::StatusOr<Reader::Entry> EntryFromProto(int dtype, const tensorflow::TensorShapeProto& shape);

Slice SliceFromProto(const tensorflow::TensorSliceProto& proto);
void SliceToProto(const Slice& slice, tensorflow::TensorSliceProto& proto);

}  // namespace headrace::checkpoint
