// The files of a V2 checkpoint, and replacing all of them as one step.
//
// Renaming is atomic for one file only. So new files first get their names with ".next" added, the
// index last. From that moment they are the checkpoint: readers prefer them, and the next writer
// finishes the renaming if this one is killed.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "tensorflow/core/platform/files/file_system.h"
#include "tensorflow/core/protobuf/tensor_bundle.pb.h"

namespace headrace::checkpoint {

std::string IndexName(const std::string& prefix);
std::string ShardName(const std::string& prefix, int shard, int num_shards);

struct BundleIndex {
  int num_shards = 1;
  std::map<std::string, tensorflow::BundleEntryProto, std::less<>> entries;
};

// A checkpoint as it was at one moment, even if it is replaced later.
struct OpenBundle {
  BundleIndex index;

  // A shard that is missing fails only those who read from it.
  std::vector<absl::StatusOr<std::unique_ptr<RandomAccessFile>>> shards;
};
absl::StatusOr<OpenBundle> OpenBundleFiles(const std::string& prefix);

// Writes the index, and moves the finished files `shards` to their places beside it.
absl::Status CommitBundle(const std::string& prefix, const BundleIndex& index,
                          const std::vector<std::string>& shards);

}  // namespace headrace::checkpoint
