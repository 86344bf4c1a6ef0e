// Sorted tables of strings, in LevelDB's format: a V1 checkpoint, or the index of a V2 one.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "tensorflow/core/platform/files/file_system.h"

namespace headrace::checkpoint {

// Thread-safe. Any damage is DataLoss, naming the file.
class Table {
 public:
  using Visitor = absl::FunctionRef<absl::Status(std::string_view key, std::string_view value)>;

  static absl::StatusOr<Table> Open(std::unique_ptr<RandomAccessFile> file);

  // Visits every entry in order, or the one with `key`, which must be there.
  absl::Status ForEach(Visitor visit) const;
  absl::Status Find(std::string_view key, Visitor visit) const;

  absl::Status Damaged(std::string_view what) const;

 private:
  struct BlockHandle {
    uint64_t offset;
    uint64_t size;
  };

  explicit Table(std::unique_ptr<RandomAccessFile> file) : file_(std::move(file)) {}

  absl::Status ReadIndex();
  absl::StatusOr<BlockHandle> ConsumeHandle(std::string_view& bytes) const;
  absl::StatusOr<std::string> ReadBlock(BlockHandle handle) const;
  absl::Status VisitBlock(BlockHandle handle, Visitor visit) const;

  std::unique_ptr<RandomAccessFile> file_;
  uint64_t file_size_ = 0;
  std::map<std::string, BlockHandle, std::less<>> blocks_;  // By a key that none in it exceeds.
};

// Writes a table, uncompressed.
class TableWriter {
 public:
  explicit TableWriter(WritableFile& file) : file_(file) {}

  // Keys must come in increasing order.
  absl::Status Add(std::string_view key, std::string_view value);

  // Writes the rest. The file stays open.
  absl::Status Finish();

 private:
  struct Block {
    void Add(std::string_view key, std::string_view value);

    std::string bytes;
    std::string restarts;  // The offsets of the entries whose keys are stored whole.
    std::string last_key;
    int64_t count = 0;
  };

  // Writes and empties a block, and returns its encoded handle.
  absl::StatusOr<std::string> Write(Block& block);
  absl::Status EndDataBlock();

  WritableFile& file_;
  Block data_;
  Block index_;
};

}  // namespace headrace::checkpoint
