#include "tensorflow/core/lib/codecs/bmp.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "tensorflow/core/lib/codecs/little_endian.h"

namespace headrace::codecs {
namespace {

constexpr size_t kBmpFileHeaderBytes = 14;
constexpr size_t kBmpHeadersBytes = 54;

struct BmpHeader {
  int64_t row_bytes() const { return (width * bits + 31) / 32 * 4; }

  int64_t height = 0;
  int64_t width = 0;
  bool is_top_down = false;
  int bits = 0;
  std::string_view palette;  // Blue, green, red and a spare byte for each colour.
  std::string_view rows;
};

absl::StatusOr<BmpHeader> ReadBmpHeader(std::string_view file) {
  constexpr uint32_t kBitFields = 3;
  constexpr std::string_view kUsualFields("\0\0\xFF\0\0\xFF\0\0\xFF\0\0\0", 12);
  if (file.size() < kBmpHeadersBytes) {
    return errors::InvalidArgument("Incomplete bmp content: its headers need ", kBmpHeadersBytes,
                                   " bytes, but the file has ", file.size());
  }
  const size_t rows_offset = LoadLittleEndian(file, 10, 4);
  const size_t palette_offset = kBmpFileHeaderBytes + LoadLittleEndian(file, 14, 4);
  const int64_t height = static_cast<int32_t>(LoadLittleEndian(file, 22, 4));
  const uint32_t compression = LoadLittleEndian(file, 30, 4);
  BmpHeader header;
  header.width = static_cast<int32_t>(LoadLittleEndian(file, 18, 4));
  header.height = std::abs(height);
  header.is_top_down = height < 0;
  header.bits = static_cast<int>(LoadLittleEndian(file, 28, 2));
  const bool is_plain = compression == 0 || (compression == kBitFields && header.bits == 32 &&
                                             file.substr(kBmpHeadersBytes, 12) == kUsualFields);
  constexpr std::array kDepths = {1, 4, 8, 24, 32};
  if (!is_plain || palette_offset < kBmpHeadersBytes ||
      std::count(kDepths.begin(), kDepths.end(), header.bits) == 0) {
    return errors::InvalidArgument(
        "A BMP file must be uncompressed, with 1, 4, 8, 24 or 32 bits a pixel and a Windows "
        "header,",
        " but has compression ", compression, ", ", header.bits, " bits and a header of ",
        palette_offset - kBmpFileHeaderBytes, " bytes");
  }
  TF_RETURN_IF_ERROR(CheckImageSize("BMP", {header.height, header.width, 1}));
  // The last row's padding may be missing.
  const size_t needed =
      rows_offset + (header.height - 1) * header.row_bytes() + (header.width * header.bits + 7) / 8;
  if (needed > file.size()) {
    return errors::InvalidArgument("Incomplete bmp content, requires at least ", needed,
                                   " bytes, got ", file.size(), " bytes");
  }
  header.rows = file.substr(rows_offset);
  if (header.bits <= 8 && rows_offset > palette_offset) {
    header.palette = file.substr(palette_offset,
                                 std::min(rows_offset - palette_offset, size_t{4} << header.bits));
  }
  return header;
}

}  // namespace

absl::Status DecodeBmp(std::string_view file, int channels, AllocateImage allocate) {
  TF_ASSIGN_OR_RETURN(const BmpHeader header, ReadBmpHeader(file));
  // Where the file gives no colour, an index is a level of grey.
  std::array<std::array<uint8_t, 4>, 256> palette = {};
  bool is_grey = header.bits <= 8;
  for (size_t i = 0; i < palette.size(); ++i) {
    palette[i].fill(i);
    if (4 * i + 4 <= header.palette.size())
      std::copy_n(&header.palette[4 * i], 4, palette[i].data());
    is_grey = is_grey && palette[i][0] == palette[i][1] && palette[i][1] == palette[i][2];
  }
  if (channels == 0) channels = is_grey ? 1 : header.bits == 32 ? 4 : 3;
  const ImageSize size = {header.height, header.width, channels};
  TF_RETURN_IF_ERROR(CheckImageSize("BMP", size));
  TF_ASSIGN_OR_RETURN(uint8_t* to, allocate(size));
  for (int64_t y = 0; y < size.height; ++y) {
    const auto* const row = reinterpret_cast<const uint8_t*>(header.rows.data()) +
                            (header.is_top_down ? y : size.height - 1 - y) * header.row_bytes();
    for (int64_t bit = 0; bit < size.width * header.bits; bit += header.bits) {
      const uint8_t* color = row + bit / 8;
      if (header.bits <= 8) {
        color = palette[(*color >> (8 - header.bits - bit % 8)) & ((1 << header.bits) - 1)].data();
      }
      to = StorePixel(color[2], color[1], color[0], header.bits == 32 ? color[3] : 255, channels,
                      to);
    }
  }
  return absl::OkStatus();
}

}  // namespace headrace::codecs
