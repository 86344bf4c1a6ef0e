// Writing and merging V2 checkpoints.

#include <algorithm>
#include <utility>

#include "tensorflow/core/lib/io/coding.h"
#include "tensorflow/core/util/checkpoint/bundle_files.h"
#include "tensorflow/core/util/checkpoint/formats.h"
#include "tensorflow/core/util/proto_convert.h"

namespace headrace::checkpoint {
namespace {

// Waiting for the disk makes a large save several times slower, even if write-back starts early,
// and guards only against a crash of the machine before the kernel has written the file by itself.
constexpr uint64_t kMostSyncedBytes = uint64_t{64} << 20;

// Each of these returns the checksum of what it wrote.
absl::StatusOr<uint32_t> AppendNumbers(const Tensor& tensor, WritableFile& file,
                                       const Cancellation& cancellation) {
  constexpr size_t kChunk = size_t{256} << 10;
  const std::string_view bytes(tensor.data<char>(), tensor.num_bytes());
  uint32_t crc = 0;
  // Another step may be updating the variable. Summing and writing a copy keeps the two in step.
  std::string chunk;
  for (size_t done = 0; done < bytes.size(); done += kChunk) {
    TF_RETURN_IF_ERROR(cancellation.reason());
    chunk = bytes.substr(done, kChunk);
    crc = io::Crc(chunk, crc);
    TF_RETURN_IF_ERROR(file.Append(chunk));
  }
  return crc;
}

absl::StatusOr<uint32_t> AppendStrings(const Tensor& tensor, WritableFile& file) {
  std::string lengths;
  uint32_t crc = 0;
  for (const std::string& element : tensor.flat<std::string>()) {
    const uint64_t length = element.size();
    io::AppendVarint(lengths, length);
    crc = io::Crc(io::BytesOf(length).substr(0, length >> 32 == 0 ? 4 : 8), crc);
  }
  const uint32_t crc_of_lengths = io::MaskCrc(crc);
  TF_RETURN_IF_ERROR(file.Append(lengths.append(io::BytesOf(crc_of_lengths))));
  crc = io::Crc(io::BytesOf(crc_of_lengths), crc);
  for (const std::string& element : tensor.flat<std::string>()) {
    crc = io::Crc(element, crc);
    TF_RETURN_IF_ERROR(file.Append(element));
  }
  return crc;
}

absl::Status Describe(DataType dtype, const Shape& shape, tensorflow::BundleEntryProto& entry) {
  entry.set_dtype(static_cast<tensorflow::DataType>(dtype));
  entry.clear_shape();
  return ToProto(shape, *entry.mutable_shape());
}

bool IsPartial(const Item& item) {
  return item.spec && std::any_of(item.spec->slice.begin(), item.spec->slice.end(),
                                  [](Extent extent) { return extent.length != Extent::kWhole; });
}

absl::StatusOr<BundleIndex> WriteShard(const std::string& path, const std::vector<Item>& items,
                                       const Cancellation& cancellation) {
  TF_ASSIGN_OR_RETURN(const auto file, files::OpenForWriting(path));
  BundleIndex index;
  for (const Item& item : items) {
    const Tensor& value = item.value;
    std::string key = item.name;
    if (IsPartial(item)) {
      TF_RETURN_IF_ERROR(Describe(value.dtype(), item.spec->whole, index.entries[key]));
      SliceToProto(item.spec->slice, *index.entries[key].add_slices());
      key = SliceKey(item.name, item.spec->slice);
    }
    tensorflow::BundleEntryProto& entry = index.entries[key];
    TF_RETURN_IF_ERROR(Describe(value.dtype(), value.shape(), entry));
    entry.set_offset(static_cast<int64_t>(file->Tell()));
    TF_ASSIGN_OR_RETURN(const uint32_t crc, IsPlain(value.dtype())
                                                ? AppendNumbers(value, *file, cancellation)
                                                : AppendStrings(value, *file));
    entry.set_size(static_cast<int64_t>(file->Tell()) - entry.offset());
    entry.set_crc32c(io::MaskCrc(crc));
  }
  if (file->Tell() <= kMostSyncedBytes) TF_RETURN_IF_ERROR(file->Sync());
  TF_RETURN_IF_ERROR(file->Close());
  return index;
}

}  // namespace

absl::Status WriteV2(const std::string& prefix, const std::vector<Item>& items,
                     const Cancellation& cancellation) {
  TF_RETURN_IF_ERROR(CheckItems(items));
  TF_RETURN_IF_ERROR(files::MakeDirectories(files::Dirname(prefix)));
  const std::string shard = files::TemporaryName(ShardName(prefix, 0, 1));
  const absl::StatusOr<BundleIndex> index = WriteShard(shard, items, cancellation);
  const absl::Status status = index.ok() ? CommitBundle(prefix, *index, {shard}) : index.status();
  if (!status.ok()) files::DeleteFile(shard).IgnoreError();
  return status;
}

absl::Status MergeV2(absl::Span<const std::string> prefixes, const std::string& merged) {
  BundleIndex index;
  std::vector<std::string> shards;
  for (const std::string& prefix : prefixes) {
    TF_ASSIGN_OR_RETURN(OpenBundle bundle, OpenBundleFiles(prefix));
    for (auto& [key, entry] : bundle.index.entries) {
      if (entry.slices().empty()) {
        entry.set_shard_id(static_cast<int32_t>(shards.size() + entry.shard_id()));
      }
      const auto [place, is_new] = index.entries.try_emplace(key, entry);
      if (is_new) continue;
      tensorflow::BundleEntryProto& first = place->second;
      if (entry.slices().empty() || first.slices().empty() || entry.dtype() != first.dtype() ||
          entry.shape().SerializeAsString() != first.shape().SerializeAsString()) {
        return errors::InvalidArgument("Duplicate tensor keyed by ", key,
                                       " encountered, when merging prefix: ", prefix);
      }
      first.mutable_slices()->MergeFrom(entry.slices());
    }
    for (const auto& shard : bundle.shards) {
      TF_RETURN_IF_ERROR(shard.status());
      shards.push_back((*shard)->name());
    }
  }
  if (shards.empty()) return errors::InvalidArgument("There are no checkpoints to merge");
  index.num_shards = static_cast<int>(shards.size());
  TF_RETURN_IF_ERROR(files::MakeDirectories(files::Dirname(merged)));
  TF_RETURN_IF_ERROR(CommitBundle(merged, index, shards));
  for (const std::string& prefix : prefixes) {
    if (prefix != merged) files::DeleteFile(IndexName(prefix)).IgnoreError();
  }
  return absl::OkStatus();
}

}  // namespace headrace::checkpoint
