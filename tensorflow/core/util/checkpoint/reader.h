// Reading checkpoints of either version, whose formats docs/internals/formats.md gives.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tensorflow/core/util/checkpoint/slices.h"

namespace headrace::checkpoint {

// Thread-safe. Any damage is DataLoss, naming the file.
class Reader {
 public:
  // A piece of a tensor that is stored in one place.
  struct Part {
    Box box;
    std::string key;
    int shard = 0;
  };
  struct Entry {
    DataType dtype = DataType::kInvalid;
    Shape shape;
    std::vector<Part> parts;
  };
  using Entries = std::map<std::string, Entry, std::less<>>;

  // `path` is a V2 checkpoint's prefix, or a V1 checkpoint's file or pattern of files.
  static absl::StatusOr<std::unique_ptr<Reader>> Open(const std::string& path);

  virtual ~Reader() = default;

  const Entries& entries() const { return entries_; }
  absl::StatusOr<const Entry*> Find(std::string_view name) const;

  // The whole tensor, or a slice, which need not be one that was saved. Nothing else refers to the
  // result's memory.
  absl::StatusOr<Tensor> Read(std::string_view name,
                              const std::optional<SliceSpec>& spec = std::nullopt) const;

 protected:
  explicit Reader(std::string path) : path_(std::move(path)) {}

  virtual absl::StatusOr<Tensor> ReadPart(DataType dtype, const Part& part) const = 0;

  const std::string& path() const { return path_; }
  Entries& mutable_entries() { return entries_; }

 private:
  absl::StatusOr<Tensor> Assemble(const Entry& entry, const Box& wanted) const;

  const std::string path_;
  Entries entries_;
};

}  // namespace headrace::checkpoint
