// Reading V2 checkpoints.

#include <algorithm>
#include <mutex>
#include <utility>

#include "tensorflow/core/lib/io/coding.h"
#include "tensorflow/core/platform/thread_pool.h"
#include "tensorflow/core/util/checkpoint/bundle_files.h"
#include "tensorflow/core/util/checkpoint/formats.h"

namespace headrace::checkpoint {
namespace {

using tensorflow::BundleEntryProto;

// On several threads, since most of the time goes into mapping fresh pages.
absl::Status ReadInParallel(const RandomAccessFile& file, int64_t offset, int64_t size, char* out) {
  constexpr int64_t kChunk = int64_t{2} << 20;
  std::mutex mutex;
  absl::Status status;
  ThreadPool::Shared().ForEach((size + kChunk - 1) / kChunk, [&](int64_t chunk) {
    const int64_t first = chunk * kChunk;
    // If the file has shrunk, the checksum will say so.
    const auto count = file.Read(offset + first, std::min(kChunk, size - first), out + first);
    const std::lock_guard lock(mutex);
    status.Update(count.status());
  });
  return status;
}

// Sets the elements and returns their checksum; nothing if the lengths do not add up.
std::optional<uint32_t> DecodeStrings(std::string_view bytes, absl::Span<std::string> strings) {
  std::vector<uint64_t> lengths(strings.size());
  uint32_t crc = 0;
  for (uint64_t& length : lengths) {
    if (!io::ConsumeVarint(bytes, length)) return std::nullopt;
    crc = io::Crc(io::BytesOf(length).substr(0, length >> 32 == 0 ? 4 : 8), crc);
  }
  if (bytes.size() < sizeof(crc)) return std::nullopt;
  crc = io::Crc(bytes, crc);
  bytes.remove_prefix(sizeof(crc));  // Of the lengths alone; the entry's covers them too.
  for (size_t i = 0; i < strings.size(); ++i) {
    if (lengths[i] > bytes.size()) return std::nullopt;
    strings[i] = bytes.substr(0, lengths[i]);
    bytes.remove_prefix(lengths[i]);
  }
  return crc;
}

class BundleReader final : public Reader {
 public:
  BundleReader(const std::string& prefix, OpenBundle bundle)
      : Reader(prefix), bundle_(std::move(bundle)) {}

  absl::Status ListEntries() {
    for (const auto& [name, stored] : bundle_.index.entries) {
      if (name[0] == '\0') continue;  // A slice, which its tensor's entry lists.
      TF_ASSIGN_OR_RETURN(Entry entry, EntryFromProto(stored.dtype(), stored.shape()));
      if (stored.slices().empty()) entry.parts.push_back({WholeBox(entry.shape), name});
      for (const auto& proto : stored.slices()) {
        const Slice slice = SliceFromProto(proto);
        TF_ASSIGN_OR_RETURN(Box box, BoxOf(slice, entry.shape));
        entry.parts.push_back({std::move(box), SliceKey(name, slice)});
      }
      mutable_entries().emplace(name, std::move(entry));
    }
    return absl::OkStatus();
  }

 private:
  absl::StatusOr<Tensor> ReadPart(DataType dtype, const Part& part) const override {
    const auto found = bundle_.index.entries.find(part.key);
    if (found == bundle_.index.entries.end() ||
        !IsPlausible(found->second, dtype, part.box.shape)) {
      return errors::DataLoss(IndexName(path()), " has a missing or impossible entry");
    }
    const BundleEntryProto& stored = found->second;
    TF_RETURN_IF_ERROR(bundle_.shards[stored.shard_id()].status());
    const RandomAccessFile& file = **bundle_.shards[stored.shard_id()];
    TF_ASSIGN_OR_RETURN(const int64_t file_size, file.Size());
    if (stored.size() > file_size - stored.offset()) {
      return errors::DataLoss(file.name(), " is truncated: it has ", file_size, " bytes, and ",
                              stored.size(), " are needed from offset ", stored.offset());
    }
    TF_ASSIGN_OR_RETURN(Tensor tensor, Tensor::Allocate(dtype, part.box.shape));
    std::string encoded(IsPlain(dtype) ? 0 : stored.size(), '\0');
    char* const bytes = IsPlain(dtype) ? tensor.mutable_data<char>() : encoded.data();
    TF_RETURN_IF_ERROR(ReadInParallel(file, stored.offset(), stored.size(), bytes));
    const std::optional<uint32_t> crc =
        IsPlain(dtype) ? io::Crc(std::string_view(bytes, stored.size()))
                       : DecodeStrings(encoded, tensor.mutable_flat<std::string>());
    if (!crc.has_value() || io::MaskCrc(*crc) != stored.crc32c()) {
      return errors::DataLoss("Checksum does not match: ", file.name(), " is damaged in the ",
                              stored.size(), " bytes from offset ", stored.offset());
    }
    // Makes each 0 or 1.
    if (dtype == DataType::kBool) std::copy_n(bytes, stored.size(), tensor.mutable_data<bool>());
    return tensor;
  }

  bool IsPlausible(const BundleEntryProto& stored, DataType dtype, const Shape& shape) const {
    if (stored.shard_id() < 0 || stored.shard_id() >= bundle_.index.num_shards ||
        stored.offset() < 0 || stored.size() < shape.num_elements()) {
      return false;
    }
    return !IsPlain(dtype) || (stored.size() % SizeOf(dtype) == 0 &&
                               stored.size() / SizeOf(dtype) == shape.num_elements());
  }

  const OpenBundle bundle_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Reader>> OpenV2(const std::string& prefix) {
  TF_ASSIGN_OR_RETURN(OpenBundle bundle, OpenBundleFiles(prefix));
  auto reader = std::make_unique<BundleReader>(prefix, std::move(bundle));
  if (const absl::Status status = reader->ListEntries(); !status.ok()) {
    return errors::DataLoss(IndexName(prefix), " is damaged: ", status.message());
  }
  return reader;
}

}  // namespace headrace::checkpoint
