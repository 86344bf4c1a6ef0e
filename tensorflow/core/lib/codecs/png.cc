#include "tensorflow/core/lib/codecs/png.h"

#include <png.h>

#include <cstring>
#include <new>

#include "absl/cleanup/cleanup.h"
#include "tensorflow/core/lib/codecs/error_trap.h"

namespace headrace::codecs {
namespace {

constexpr bool kSwapsPngSamples = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;

void OnPngError(png_structp png, const char* message) {
  static_cast<ErrorTrap*>(png_get_error_ptr(png))->Fail(message);
}
void OnPngWarning(png_structp /*png*/, const char* /*message*/) {}

void ReadPngBytes(png_structp png, png_bytep to, size_t count) {
  auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
  if (count > rest.size()) png_error(png, "the file is truncated");
  std::memcpy(to, rest.data(), count);
  rest.remove_prefix(count);
}

void WritePngBytes(png_structp png, png_bytep from, size_t count) {
  try {
    static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<char*>(from), count);
    return;
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): it must not cross libpng.
  }
  png_error(png, "out of memory");
}

// Asks libpng for the conversions that lead from the file's pixels to the wanted ones.
void RequestPngLayout(png_structp png, png_infop info, int channels, int bits) {
  const int type = png_get_color_type(png, info);
  const bool has_palette = type == PNG_COLOR_TYPE_PALETTE;
  const bool has_key = png_get_valid(png, info, PNG_INFO_tRNS) != 0;
  const bool has_alpha = (type & PNG_COLOR_MASK_ALPHA) != 0;
  const bool has_color = (type & PNG_COLOR_MASK_COLOR) != 0;
  if (channels == 0) channels = has_palette ? 3 + has_key : png_get_channels(png, info);

  png_set_expand(png);  // A palette to RGB, few bits to 8, and a colour key to alpha.
  if (channels % 2 == 1) {
    png_set_strip_alpha(png);
  } else if (!has_alpha && !has_key) {
    png_set_add_alpha(png, 0xFFFF, PNG_FILLER_AFTER);
  }
  if (channels < 3 && has_color) png_set_rgb_to_gray(png, PNG_ERROR_ACTION_NONE, 0.299, 0.587);
  if (channels >= 3 && !has_color) png_set_gray_to_rgb(png);
  if (bits == 8) {
    png_set_strip_16(png);
  } else {
    png_set_expand_16(png);
    if (kSwapsPngSamples) png_set_swap(png);
  }
}

}  // namespace

absl::StatusOr<std::string> EncodePng(const void* pixels, const ImageSize& size, int bits,
                                      int compression) {
  constexpr int kTypes[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                            PNG_COLOR_TYPE_RGB_ALPHA};
  if (size.channels < 1 || size.channels > 4) {
    return errors::InvalidArgument("image must have 1, 2, 3, or 4 channels, got ", size.channels);
  }
  TF_RETURN_IF_ERROR(CheckImageSize("PNG", size));
  ErrorTrap trap;
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  const absl::Cleanup destroy = [&] { png_destroy_write_struct(&png, &info); };
  if (info == nullptr) return errors::ResourceExhausted("Out of memory for a PNG encoder");
  png_set_error_fn(png, &trap, OnPngError, OnPngWarning);

  std::string file;
  const bool ok = trap.Run([&] {
    png_set_write_fn(png, &file, WritePngBytes, [](png_structp) {});
    png_set_compression_level(png, compression);
    png_set_compression_mem_level(png, 9);
    png_set_IHDR(png, info, size.width, size.height, bits, kTypes[size.channels - 1],
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    if (bits == 16 && kSwapsPngSamples) png_set_swap(png);
    const int64_t row_bytes = size.width * size.channels * bits / 8;
    for (int64_t y = 0; y < size.height; ++y) {
      png_write_row(png, static_cast<const uint8_t*>(pixels) + y * row_bytes);
    }
    png_write_end(png, nullptr);
  });
  if (!ok) return errors::InvalidArgument("PNG encoding failed: ", trap.message());
  return file;
}

absl::Status DecodePng(std::string_view file, int channels, int bits, AllocateImage allocate) {
  constexpr uint64_t kBestDeflateRatio = 1032;
  ErrorTrap trap;
  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  const absl::Cleanup destroy = [&] { png_destroy_read_struct(&png, &info, nullptr); };
  if (info == nullptr) return errors::ResourceExhausted("Out of memory for a PNG decoder");
  png_set_error_fn(png, &trap, OnPngError, OnPngWarning);

  std::string_view rest = file;
  int passes = 0;
  bool ok = trap.Run([&] {
    png_set_read_fn(png, &rest, ReadPngBytes);
    png_read_info(png, info);
    if (png_get_rowbytes(png, info) * png_get_image_height(png, info) >
        file.size() * kBestDeflateRatio) {
      png_error(png, "the file is too short for an image of the size that it states");
    }
    RequestPngLayout(png, info, channels, bits);
    passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
  });
  if (!ok) {
    return errors::InvalidArgument("Invalid PNG header, data size ", file.size(), ": ",
                                   trap.message());
  }

  const ImageSize size = {png_get_image_height(png, info), png_get_image_width(png, info),
                          png_get_channels(png, info)};
  TF_RETURN_IF_ERROR(CheckImageSize("PNG", size));
  const size_t row_bytes = size.width * size.channels * bits / 8;
  if (row_bytes != png_get_rowbytes(png, info)) {
    return errors::Internal("libpng cannot convert this file to ", bits, " bits");
  }
  TF_ASSIGN_OR_RETURN(uint8_t* const pixels, allocate(size));
  ok = trap.Run([&] {
    for (int pass = 0; pass < passes; ++pass) {
      for (int64_t y = 0; y < size.height; ++y) png_read_row(png, pixels + y * row_bytes, nullptr);
    }
    png_read_end(png, nullptr);
  });
  if (!ok) {
    return errors::InvalidArgument("Invalid PNG data, size ", file.size(), ": ", trap.message());
  }
  return absl::OkStatus();
}

}  // namespace headrace::codecs
