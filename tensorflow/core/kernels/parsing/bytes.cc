// Raw and compressed bytes.

#include <zlib.h>

#include <algorithm>

#include "absl/cleanup/cleanup.h"
#include "tensorflow/core/framework/kernel.h"

namespace headrace {
namespace {

// Fills each row of `output` from a string, which is cut or padded with zeros to fit.
void DecodeRows(const KernelContext& ctx, Tensor& output) {
  const size_t length = output.dim(-1) * output.element_size();
  char* const begin = output.mutable_data<char>();
  char* end = begin;
  for (const std::string& bytes : ctx.input(0).flat<std::string>()) {
    const size_t copied = bytes.copy(end, length);
    end = std::fill_n(end + copied, length - copied, 0);
  }
  const DataType type = output.dtype();
  if (type == DataType::kBool) {
    std::transform(begin, end, begin, [](char byte) { return byte != 0; });
  } else if (ctx.attr<bool>("little_endian") != (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)) {
    const bool is_complex = type == DataType::kComplex64 || type == DataType::kComplex128;
    const int64_t word = SizeOf(type) / (is_complex ? 2 : 1);  // The real part stays first.
    for (char* at = begin; at != end; at += word) std::reverse(at, at + word);
  }
}

absl::Status DecodeRaw(KernelContext& ctx) {
  const auto strings = ctx.input(0).flat<std::string>();
  const int64_t length = strings.empty() ? 0 : static_cast<int64_t>(strings[0].size());
  for (size_t i = 1; i < strings.size(); ++i) {
    if (strings[i].size() != strings[0].size()) {
      return errors::InvalidArgument("DecodeRaw requires input strings to all be the same size, ",
                                     "but element ", i, " has size ", strings[i].size(),
                                     " != ", length);
    }
  }
  const DataType type = ctx.output_type(0);
  const int64_t size = SizeOf(type);
  if (length % size != 0) {
    return errors::InvalidArgument("Input to DecodeRaw has length ", length,
                                   " that is not a multiple of ", size, ", the size of ", type);
  }
  Dims dims = ctx.input(0).shape().dims();
  dims.push_back(length / size);
  TF_ASSIGN_OR_RETURN(Tensor* const output, ctx.AllocateOutput(0, Shape(dims)));
  DecodeRows(ctx, *output);
  return absl::OkStatus();
}
REGISTER_KERNEL("DecodeRaw", kCpu, DecodeRaw);

absl::Status DecodePaddedRaw(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(Tensor* const output, ctx.AllocateOutput(0));
  DecodeRows(ctx, *output);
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
