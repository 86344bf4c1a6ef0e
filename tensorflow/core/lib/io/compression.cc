#include "tensorflow/core/lib/io/compression.h"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <array>
#include <utility>

#include "tensorflow/core/lib/errors.h"

namespace headrace::io {
namespace {

constexpr int kGzipWindowFlag = 16;  // Added to the window's bits, it asks zlib for gzip's framing.
constexpr size_t kMostPerZlibCall = size_t{1} << 30;  // zlib counts in 32 bits.
using ZlibBuffer = std::array<char, size_t{64} << 10>;

class DeflatingFile final : public WritableFile {
 public:
  DeflatingFile(std::unique_ptr<WritableFile> file, int flush_mode)
      : file_(std::move(file)), flush_mode_(flush_mode) {}
  ~DeflatingFile() override { Close().IgnoreError(); }

  absl::Status Start(Compression compression, const DeflateOptions& options) {
    const bool add_flag = compression == Compression::kGzip && options.window_bits <= MAX_WBITS;
    open_ = options.flush_mode >= Z_NO_FLUSH && options.flush_mode <= Z_FULL_FLUSH &&
            deflateInit2(&stream_, options.level, Z_DEFLATED,
                         options.window_bits + (add_flag ? kGzipWindowFlag : 0), options.mem_level,
                         options.strategy) == Z_OK;
    if (open_) return absl::OkStatus();
    return errors::InvalidArgument("zlib cannot compress with level ", options.level,
                                   ", window_bits ", options.window_bits, ", mem_level ",
                                   options.mem_level, ", strategy ", options.strategy,
                                   " and flush_mode ", options.flush_mode);
  }

  absl::Status Append(std::string_view bytes) override {
    for (size_t done = 0; done < bytes.size(); done += kMostPerZlibCall) {
      TF_RETURN_IF_ERROR(Deflate(bytes.substr(done, kMostPerZlibCall), flush_mode_));
    }
    return absl::OkStatus();
  }

  absl::Status Flush() override {
    TF_RETURN_IF_ERROR(Deflate("", Z_SYNC_FLUSH));
    return file_->Flush();
  }

  absl::Status Sync() override {
    TF_RETURN_IF_ERROR(Flush());
    return file_->Sync();
  }

  absl::Status Close() override {
    if (!open_) return absl::OkStatus();
    const absl::Status status = Deflate("", Z_FINISH);
    deflateEnd(&stream_);
    open_ = false;
    return status.ok() ? file_->Close() : status;
  }

  uint64_t Tell() const override { return stream_.total_in; }

 private:
  absl::Status Deflate(std::string_view bytes, int flush_mode) {
    if (!open_) return errors::FailedPrecondition("The compressed file is closed");
    stream_.next_in = reinterpret_cast<const Bytef*>(bytes.data());
    stream_.avail_in = bytes.size();
    do {
      stream_.next_out = reinterpret_cast<Bytef*>(output_.data());
      stream_.avail_out = output_.size();
      deflate(&stream_, flush_mode);  // It fails only when there is nothing to do.
      TF_RETURN_IF_ERROR(file_->Append({output_.data(), output_.size() - stream_.avail_out}));
    } while (stream_.avail_out == 0);
    return absl::OkStatus();
  }

  const std::unique_ptr<WritableFile> file_;
  const int flush_mode_;
  z_stream stream_ = {};
  bool open_ = false;
  ZlibBuffer output_ = {};
};

}  // namespace

absl::StatusOr<Compression> ParseCompression(std::string_view name) {
  if (name.empty()) return Compression::kNone;
  if (name == "ZLIB") return Compression::kZlib;
  if (name == "GZIP") return Compression::kGzip;
  return errors::InvalidArgument("Unsupported compression_type '", name,
                                 "': it must be '', 'ZLIB' or 'GZIP'");
}

absl::StatusOr<std::unique_ptr<WritableFile>> Compressing(std::unique_ptr<WritableFile> file,
                                                          Compression compression,
                                                          const DeflateOptions& options) {
  if (compression == Compression::kNone) return file;
  auto deflating = std::make_unique<DeflatingFile>(std::move(file), options.flush_mode);
  TF_RETURN_IF_ERROR(deflating->Start(compression, options));
  return deflating;
}

struct Inflater::State {
  const RandomAccessFile& file;
  const Compression compression;
  z_stream stream = {};
  uint64_t offset = 0;
  bool between_members = true;  // Compressed files can be concatenated.
  absl::Status failure = absl::OkStatus();
  ZlibBuffer input = {};
};

Inflater::Inflater(const RandomAccessFile& file, Compression compression)
    : state_(new State{file, compression}) {
  const int bits = MAX_WBITS + (compression == Compression::kGzip ? kGzipWindowFlag : 0);
  if (inflateInit2(&state_->stream, bits) != Z_OK) {
    state_->failure = errors::ResourceExhausted("No memory to uncompress ", file.name());
  }
}

Inflater::~Inflater() { inflateEnd(&state_->stream); }

absl::StatusOr<size_t> Inflater::Read(size_t size, char* out) {
  State& s = *state_;
  size = std::min(size, kMostPerZlibCall);
  s.stream.next_out = reinterpret_cast<Bytef*>(out);
  s.stream.avail_out = size;
  while (s.stream.avail_out == size) {
    TF_RETURN_IF_ERROR(s.failure);
    if (s.stream.avail_in == 0) {
      TF_ASSIGN_OR_RETURN(s.stream.avail_in, s.file.Read(s.offset, s.input.size(), s.input.data()));
      s.stream.next_in = reinterpret_cast<const Bytef*>(s.input.data());
      s.offset += s.stream.avail_in;
      if (s.stream.avail_in == 0 && s.between_members) break;
    }
    const int result = inflate(&s.stream, Z_NO_FLUSH);
    s.between_members = result == Z_STREAM_END;
    if (result == Z_STREAM_END) {
      inflateReset(&s.stream);
    } else if (result == Z_BUF_ERROR) {
      return errors::DataLoss("truncated compressed data at ", s.offset, " in ", s.file.name());
    } else if (result != Z_OK) {
      s.failure = errors::DataLoss("inflate() failed: ", s.file.name(), " is damaged, or not in ",
                                   s.compression == Compression::kGzip ? "GZIP" : "ZLIB",
                                   " format: ", s.stream.msg == nullptr ? "" : s.stream.msg);
    }
  }
  return size - s.stream.avail_out;
}

}  // namespace headrace::io
