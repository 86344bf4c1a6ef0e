// Padded and compressed bytes.

#include <zlib.h>

#include <algorithm>

#include "absl/cleanup/cleanup.h"
#include "tensorflow/core/framework/kernel.h"

namespace headrace {
namespace {

absl::Status DecodePaddedRaw(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(Tensor* const output, ctx.AllocateOutput(0));
  const int64_t word = output->element_size();
  const size_t length = output->dim(-1) * word;
  char* const begin = output->mutable_data<char>();
  char* end = begin;
  for (const std::string& bytes : ctx.input(0).flat<std::string>()) {
    const size_t copied = bytes.copy(end, length);
    end = std::fill_n(end + copied, length - copied, 0);
  }
  if (ctx.attr<bool>("little_endian") != (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)) {
    for (char* at = begin; at != end; at += word) std::reverse(at, at + word);
  }
  return absl::OkStatus();
}
REGISTER_KERNEL("DecodePaddedRaw", kCpu, DecodePaddedRaw);

// Streams that follow each other, as the members of a gzip file do, are joined.
absl::StatusOr<std::string> Inflate(std::string_view compressed, bool is_gzip) {
  constexpr int kGzipFlag = 16;
  constexpr size_t kMaxPiece = 1 << 20;
  z_stream stream = {};
  if (inflateInit2(&stream, MAX_WBITS + (is_gzip ? kGzipFlag : 0)) != Z_OK) {
    return errors::ResourceExhausted("Out of memory for zlib");
  }
  const absl::Cleanup end = [&] { inflateEnd(&stream); };
  const size_t piece = std::min(4 * compressed.size(), kMaxPiece);
  std::string bytes;
  for (int result = Z_STREAM_END; result != Z_STREAM_END || !compressed.empty();) {
    if (result == Z_STREAM_END) inflateReset(&stream);
    const size_t offered = std::min(compressed.size(), kMaxPiece);
    stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(compressed.data()));
    stream.avail_in = offered;
    bytes.resize(bytes.size() + piece);
    stream.next_out = reinterpret_cast<Bytef*>(bytes.data() + bytes.size() - piece);
    stream.avail_out = piece;
    result = inflate(&stream, Z_NO_FLUSH);
    if (result != Z_OK && result != Z_STREAM_END) {
      return errors::DataLoss("inflate() failed: ",
                              stream.msg != nullptr ? stream.msg : "the data is truncated");
    }
    compressed.remove_prefix(offered - stream.avail_in);
    bytes.resize(bytes.size() - stream.avail_out);
  }
  return bytes;
}

absl::Status DecodeCompressed(KernelContext& ctx) {
  const auto& type = ctx.attr<std::string>("compression_type");
  if (type.empty()) {
    ctx.ForwardInput(0, 0);
    return absl::OkStatus();
  }
  if (type != "ZLIB" && type != "GZIP") {
    return errors::InvalidArgument("Only ZLIB, GZIP or NONE are supported compressions, not '",
                                   type, "'");
  }
  TF_ASSIGN_OR_RETURN(Tensor* const output, ctx.AllocateOutput(0));
  for (int64_t i = 0; i < output->num_elements(); ++i) {
    absl::StatusOr<std::string> bytes =
        Inflate(ctx.input(0).data<std::string>()[i], type == "GZIP");
    if (!bytes.ok()) return errors::Append(bytes.status(), ", in element ", i);
    output->mutable_data<std::string>()[i] = *std::move(bytes);
  }
  return absl::OkStatus();
}
REGISTER_KERNEL("DecodeCompressed", kCpu, DecodeCompressed);

}  // namespace
}  // namespace headrace
