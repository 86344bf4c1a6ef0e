#include "tensorflow/core/util/checkpoint/reader.h"

#include "tensorflow/core/platform/files/file_system.h"
#include "tensorflow/core/util/checkpoint/bundle_files.h"
#include "tensorflow/core/util/checkpoint/formats.h"

namespace headrace::checkpoint {

absl::StatusOr<std::unique_ptr<Reader>> Reader::Open(const std::string& path) {
  if (files::Exists(IndexName(path))) return OpenV2(path);
  for (const std::string_view suffix : {".index", ".meta", ".data-"}) {
    const std::string prefix = path.substr(0, path.rfind(suffix));
    if (prefix != path && files::Exists(IndexName(prefix))) {
      return errors::DataLoss("Unable to open table file ", path, ": it is one file of a ",
                              "checkpoint, whose path is the prefix ", prefix);
    }
  }
  std::vector<std::string> shards = {path};
  if (!files::Exists(path)) {
    TF_ASSIGN_OR_RETURN(shards, files::Glob(path));
  }
  if (shards.empty()) {
    return errors::NotFound("Failed to find any matching files for ", path,
                            ", which is no checkpoint's prefix");
  }
  return OpenV1(path, shards);
}

absl::StatusOr<const Reader::Entry*> Reader::Find(std::string_view name) const {
  const auto found = entries_.find(name);
  if (found == entries_.end()) {
    return errors::NotFound("Key ", name, " not found in checkpoint ", path_);
  }
  return &found->second;
}

absl::StatusOr<Tensor> Reader::Read(std::string_view name,
                                    const std::optional<SliceSpec>& spec) const {
  TF_ASSIGN_OR_RETURN(const Entry* const entry, Find(name));
  if (spec.has_value() && spec->whole != entry->shape) {
    return errors::InvalidArgument(
        "tensor_name = ", name, "; shape in shape_and_slice spec ", spec->whole,
        " does not match the shape stored in checkpoint: ", entry->shape);
  }
  if (!IsStorable(entry->dtype)) {
    return errors::Unimplemented(name, " in ", path_, " has type ", entry->dtype,
                                 ", which cannot be read");
  }
  absl::StatusOr<Tensor> tensor = Assemble(*entry, spec ? spec->box : WholeBox(entry->shape));
  if (!tensor.ok()) return errors::Append(tensor.status(), " (reading ", name, ")");
  return tensor;
}

absl::StatusOr<Tensor> Reader::Assemble(const Entry& entry, const Box& wanted) const {
  std::vector<const Part*> needed;
  int64_t missing = wanted.shape.num_elements();
  for (const Part& part : entry.parts) {
    if (part.box == wanted) return ReadPart(entry.dtype, part);
    const std::optional<Box> shared = Overlap(part.box, wanted);
    if (!shared.has_value()) continue;
    for (const Part* other : needed) {
      if (Overlap(other->box, *shared)) return errors::DataLoss("Overlapping slices in ", path_);
    }
    needed.push_back(&part);
    missing -= shared->shape.num_elements();
  }
  if (missing != 0) {
    return errors::InvalidArgument(path_, " does not have sufficient slices: ", missing,
                                   " elements are missing");
  }
  if (needed.empty()) return Tensor::Allocate(entry.dtype, wanted.shape);
  Tensor result;
  for (const Part* part : needed) {
    TF_ASSIGN_OR_RETURN(const Tensor piece, ReadPart(entry.dtype, *part));
    if (!result.has_value()) {
      TF_ASSIGN_OR_RETURN(result, Tensor::Allocate(entry.dtype, wanted.shape));
    }
    CopyOverlap(piece, part->box, result, wanted);
  }
  return result;
}

}  // namespace headrace::checkpoint
