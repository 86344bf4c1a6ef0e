#include "tensorflow/core/util/checkpoint/formats.h"

#include <map>

#include "tensorflow/core/framework/tensor_slice.pb.h"
#include "tensorflow/core/framework/versions.pb.h"
#include "tensorflow/core/util/proto_convert.h"

namespace headrace::checkpoint {

absl::Status CheckItems(const std::vector<Item>& items) {
  std::map<std::string_view, std::vector<const Item*>> by_name;
  for (const Item& item : items) {
    if (item.name.empty() || item.name[0] == '\0') {
      return errors::InvalidArgument("A saved tensor's name cannot be empty or start with NUL");
    }
    if (!IsStorable(item.value.dtype())) {
      return errors::Unimplemented(item.name, " has type ", item.value.dtype(),
                                   ", which cannot be saved");
    }
    if (item.spec.has_value() && item.spec->box.shape != item.value.shape()) {
      return errors::InvalidArgument("The slice of ", item.name, " has shape ",
                                     item.spec->box.shape, ", which does not match the shape of ",
                                     "the tensor to save: ", item.value.shape());
    }
    for (const Item* other : by_name[item.name]) {
      if (!item.spec || !other->spec || Overlap(item.spec->box, other->spec->box)) {
        return errors::InvalidArgument("Adding duplicate key: ", item.name);
      }
      if (item.spec->whole != other->spec->whole || item.value.dtype() != other->value.dtype()) {
        return errors::InvalidArgument("The slices of ", item.name, " differ in type or shape");
      }
    }
    by_name[item.name].push_back(&item);
  }
  return absl::OkStatus();
}

absl::Status CheckRevision(const tensorflow::VersionDef& versions, std::string_view path) {
  if (versions.min_consumer() <= kFormatRevision) return absl::OkStatus();
  return errors::InvalidArgument("Checkpoint ", path, " needs a reader of version ",
                                 versions.min_consumer(), ", and this is ", kFormatRevision);
}

absl::StatusOr<Reader::Entry> EntryFromProto(int dtype, const tensorflow::TensorShapeProto& shape) {
  const auto type = static_cast<DataType>(dtype);
  if (!IsValid(type) || IsRef(type)) return errors::DataLoss("there is no type ", dtype);
  TF_ASSIGN_OR_RETURN(const PartialShape sizes, FromProto(shape));
  TF_RETURN_IF_ERROR(sizes.ToShape().CheckedNumElements().status());
  return Reader::Entry{type, sizes.ToShape(), {}};
}

Slice SliceFromProto(const tensorflow::TensorSliceProto& proto) {
  Slice slice;
  for (const auto& extent : proto.extent()) {
    slice.push_back({extent.start(), extent.has_length() ? extent.length() : Extent::kWhole});
  }
  return slice;
}

void SliceToProto(const Slice& slice, tensorflow::TensorSliceProto& proto) {
  for (const Extent& extent : slice) {
    auto& stored = *proto.add_extent();
    if (extent.length == Extent::kWhole) continue;
    stored.set_start(extent.start);
    stored.set_length(extent.length);
  }
}

}  // namespace headrace::checkpoint
