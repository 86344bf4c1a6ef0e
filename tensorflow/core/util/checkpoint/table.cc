#include "tensorflow/core/util/checkpoint/table.h"

#include <snappy.h>

#include <algorithm>
#include <utility>

#include "tensorflow/core/lib/errors.h"
#include "tensorflow/core/lib/io/coding.h"

namespace headrace::checkpoint {
namespace {

constexpr uint64_t kTableMagic = 0xdb4775248b80fb57;
constexpr size_t kFooterHandlesSize = 40;
constexpr size_t kFooterSize = kFooterHandlesSize + sizeof(kTableMagic);
constexpr size_t kTrailerSize = 5;  // After each block: its compression, and a checksum.
constexpr size_t kBlockSize = size_t{256} << 10;
constexpr int kRestartInterval = 16;
constexpr char kUncompressed = 0;
constexpr char kSnappy = 1;

}  // namespace

absl::StatusOr<Table> Table::Open(std::unique_ptr<RandomAccessFile> file) {
  Table table(std::move(file));
  TF_RETURN_IF_ERROR(table.ReadIndex());
  return table;
}

absl::Status Table::ReadIndex() {
  TF_ASSIGN_OR_RETURN(file_size_, file_->Size());
  if (file_size_ < kFooterSize) return Damaged("file is too short to be an sstable");
  std::string footer(kFooterSize, '\0');
  TF_RETURN_IF_ERROR(file_->Read(file_size_ - kFooterSize, kFooterSize, footer.data()).status());
  if (io::LoadFixed<uint64_t>(&footer[kFooterHandlesSize]) != kTableMagic) {
    return Damaged("not an sstable (bad magic number); it is truncated, or no checkpoint");
  }
  std::string_view handles = footer;
  TF_RETURN_IF_ERROR(ConsumeHandle(handles).status());  // Of filters, which checkpoints lack.
  TF_ASSIGN_OR_RETURN(const BlockHandle index, ConsumeHandle(handles));
  return VisitBlock(index, [&](std::string_view key, std::string_view value) -> absl::Status {
    TF_ASSIGN_OR_RETURN(blocks_[std::string(key)], ConsumeHandle(value));
    return absl::OkStatus();
  });
}

absl::Status Table::ForEach(Visitor visit) const {
  for (const auto& [limit, handle] : blocks_) TF_RETURN_IF_ERROR(VisitBlock(handle, visit));
  return absl::OkStatus();
}

absl::Status Table::Find(std::string_view key, Visitor visit) const {
  bool found = false;
  if (const auto block = blocks_.lower_bound(key); block != blocks_.end()) {
    TF_RETURN_IF_ERROR(VisitBlock(block->second, [&](std::string_view at, std::string_view value) {
      found |= at == key;
      return at == key ? visit(key, value) : absl::OkStatus();
    }));
  }
  return found ? absl::OkStatus() : Damaged("an entry is missing");
}

absl::Status Table::Damaged(std::string_view what) const {
  return errors::DataLoss("Unable to read table file ", file_->name(), ": ", what);
}

absl::StatusOr<Table::BlockHandle> Table::ConsumeHandle(std::string_view& bytes) const {
  BlockHandle handle = {};
  if (!io::ConsumeVarint(bytes, handle.offset) || !io::ConsumeVarint(bytes, handle.size) ||
      handle.offset > file_size_ || handle.size > file_size_ - handle.offset) {
    return Damaged("a block lies outside the file");
  }
  return handle;
}

absl::StatusOr<std::string> Table::ReadBlock(BlockHandle handle) const {
  std::string block(handle.size + kTrailerSize, '\0');
  TF_ASSIGN_OR_RETURN(const size_t count, file_->Read(handle.offset, block.size(), block.data()));
  if (count < block.size() || io::MaskCrc(io::Crc({block.data(), handle.size + 1})) !=
                                  io::LoadFixed<uint32_t>(&block[handle.size + 1])) {
    return Damaged("block checksum mismatch");
  }
  const char compression = block[handle.size];
  block.resize(handle.size);
  if (compression == kUncompressed) return block;
  std::string plain;
  // Validating first keeps a false length from being allocated.
  if (compression != kSnappy || !snappy::IsValidCompressedBuffer(block.data(), block.size()) ||
      !snappy::Uncompress(block.data(), block.size(), &plain)) {
    return Damaged("corrupted compressed block contents");
  }
  return plain;
}

absl::Status Table::VisitBlock(BlockHandle handle, Visitor visit) const {
  TF_ASSIGN_OR_RETURN(const std::string block, ReadBlock(handle));
  constexpr size_t kWord = sizeof(uint32_t);
  if (block.size() < kWord) return Damaged("bad block contents");
  const uint64_t restarts = io::LoadFixed<uint32_t>(&block[block.size() - kWord]);
  if ((restarts + 1) * kWord > block.size()) return Damaged("bad block contents");
  std::string_view rest(block.data(), block.size() - (restarts + 1) * kWord);
  for (std::string key; !rest.empty();) {
    uint64_t shared = 0;
    uint64_t added = 0;
    uint64_t value_size = 0;
    if (!io::ConsumeVarint(rest, shared) || !io::ConsumeVarint(rest, added) ||
        !io::ConsumeVarint(rest, value_size) || shared > key.size() || added > rest.size() ||
        value_size > rest.size() - added) {
      return Damaged("bad entry in block");
    }
    key.resize(shared);
    key.append(rest.substr(0, added));
    TF_RETURN_IF_ERROR(visit(key, rest.substr(added, value_size)));
    rest.remove_prefix(added + value_size);
  }
  return absl::OkStatus();
}

void TableWriter::Block::Add(std::string_view key, std::string_view value) {
  size_t shared = 0;
  if (count++ % kRestartInterval == 0) {
    restarts.append(io::BytesOf(static_cast<uint32_t>(bytes.size())));
  } else {
    shared =
        std::mismatch(key.begin(), key.end(), last_key.begin(), last_key.end()).first - key.begin();
  }
  for (const size_t number : {shared, key.size() - shared, value.size()}) {
    io::AppendVarint(bytes, number);
  }
  bytes.append(key.substr(shared)).append(value);
  last_key = key;
}

absl::Status TableWriter::Add(std::string_view key, std::string_view value) {
  data_.Add(key, value);
  // The first entry is a header, which is read without the large one that may follow it.
  const bool full = data_.bytes.size() >= kBlockSize || key.empty();
  return full ? EndDataBlock() : absl::OkStatus();
}

absl::Status TableWriter::EndDataBlock() {
  if (data_.count == 0) return absl::OkStatus();
  const std::string last_key = data_.last_key;
  TF_ASSIGN_OR_RETURN(const std::string handle, Write(data_));
  index_.Add(last_key, handle);
  return absl::OkStatus();
}

absl::StatusOr<std::string> TableWriter::Write(Block& block) {
  std::string tail = block.count == 0 ? std::string(sizeof(uint32_t), '\0') : block.restarts;
  tail.append(io::BytesOf(static_cast<uint32_t>(tail.size() / sizeof(uint32_t))));
  std::string handle;
  io::AppendVarint(handle, file_.Tell());
  io::AppendVarint(handle, block.bytes.size() + tail.size());
  tail.push_back(kUncompressed);
  tail.append(io::BytesOf(io::MaskCrc(io::Crc(tail, io::Crc(block.bytes)))));
  TF_RETURN_IF_ERROR(file_.Append(block.bytes));
  TF_RETURN_IF_ERROR(file_.Append(tail));
  block = {};
  return handle;
}

absl::Status TableWriter::Finish() {
  TF_RETURN_IF_ERROR(EndDataBlock());
  Block no_filters;
  TF_ASSIGN_OR_RETURN(std::string footer, Write(no_filters));
  TF_ASSIGN_OR_RETURN(const std::string index, Write(index_));
  footer.append(index).resize(kFooterHandlesSize);
  return file_.Append(footer.append(io::BytesOf(kTableMagic)));
}

}  // namespace headrace::checkpoint
