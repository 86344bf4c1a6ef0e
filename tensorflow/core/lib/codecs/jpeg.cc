#include "tensorflow/core/lib/codecs/jpeg.h"

#include <cstdio>  // libjpeg's headers need it first.

// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#include <algorithm>
#include <new>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "tensorflow/core/lib/codecs/error_trap.h"

namespace headrace::codecs {
namespace {

// Keeps libjpeg from printing and exiting.
struct JpegErrors : jpeg_error_mgr {
  JpegErrors() : jpeg_error_mgr() {
    jpeg_std_error(this);
    error_exit = [](j_common_ptr codec) {
      char message[JMSG_LENGTH_MAX];
      codec->err->format_message(codec, message);
      Of(codec).trap.Fail(message);
    };
    emit_message = [](j_common_ptr codec, int /*level*/) {
      JpegErrors& errors = Of(codec);
      if (errors.msg_code == JWRN_JPEG_EOF) errors.saw_end_of_file = true;
      if (errors.msg_code == JWRN_HIT_MARKER && errors.saw_end_of_file) errors.lacks_data = true;
    };
  }

  static JpegErrors& Of(j_common_ptr codec) { return *static_cast<JpegErrors*>(codec->err); }

  ErrorTrap trap;
  bool saw_end_of_file = false;  // Harmless if only the closing marker is missing.
  bool lacks_data = false;
};

// Collects what libjpeg writes.
struct JpegSink : jpeg_destination_mgr {
  JpegSink() : jpeg_destination_mgr() {
    init_destination = [](j_compress_ptr codec) { Grow(codec); };
    empty_output_buffer = Grow;
    term_destination = [](j_compress_ptr codec) {
      auto& sink = *static_cast<JpegSink*>(codec->dest);
      sink.file.resize(sink.file.size() - sink.free_in_buffer);
    };
  }

  static boolean Grow(j_compress_ptr codec) {
    auto& sink = *static_cast<JpegSink*>(codec->dest);
    const size_t used = sink.file.size();
    try {
      sink.file.resize(2 * used + 4096);
    } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): it must not cross libjpeg.
    }
    if (sink.file.size() == used) ERREXIT1(codec, JERR_OUT_OF_MEMORY, 0);
    sink.next_output_byte = reinterpret_cast<JOCTET*>(sink.file.data()) + used;
    sink.free_in_buffer = sink.file.size() - used;
    return TRUE;
  }

  std::string file;
};

class JpegReader {
 public:
  explicit JpegReader(std::string_view file) : file_(file) { codec_.err = &errors_; }
  JpegReader(const JpegReader&) = delete;
  JpegReader& operator=(const JpegReader&) = delete;
  ~JpegReader() { jpeg_destroy_decompress(&codec_); }

  absl::StatusOr<ImageSize> ReadHeader() {
    TF_RETURN_IF_ERROR(Run([&] {
      jpeg_create_decompress(&codec_);
      jpeg_mem_src(&codec_, reinterpret_cast<const uint8_t*>(file_.data()), file_.size());
      jpeg_read_header(&codec_, TRUE);
    }));
    return ImageSize{codec_.image_height, codec_.image_width, codec_.num_components};
  }

  absl::Status Decode(const JpegDecoding& options, AllocateImage allocate) {
    TF_ASSIGN_OR_RETURN(const ImageSize stored, ReadHeader());
    TF_RETURN_IF_ERROR(CheckImageSize("JPEG", stored));
    // Huffman coding takes at least a bit for each block, which spans at most 32 x 32 pixels.
    constexpr int64_t kMostPixelsPerByte = 8 * 32 * 32;
    if (stored.height * stored.width / kMostPixelsPerByte > file_.size() && !codec_.arith_code) {
      return Invalid("the file is too short for an image of the size that it states");
    }
    const int channels = options.channels != 0 ? options.channels : stored.channels == 1 ? 1 : 3;
    TF_RETURN_IF_ERROR(Start(options, channels));

    const int64_t height = codec_.output_height;
    const int64_t width = codec_.output_width;
    const auto window = options.crop.value_or(JpegDecoding::Window{0, 0, height, width});
    if (window.top < 0 || window.left < 0 || window.height < 1 || window.width < 1 ||
        window.top + window.height > height || window.left + window.width > width) {
      return errors::InvalidArgument("Invalid JPEG data or crop window: [", window.top, ",",
                                     window.left, ",", window.height, ",", window.width,
                                     "] is not within an image of ", height, " x ", width);
    }
    TF_ASSIGN_OR_RETURN(uint8_t* const pixels, allocate({window.height, window.width, channels}));
    TF_ASSIGN_OR_RETURN(const int64_t whole_rows, ReadRows(window, channels, pixels));
    const double share = static_cast<double>(whole_rows) / static_cast<double>(window.height);
    // What a truncated progressive file lacks is detail, not rows.
    const bool is_enough = codec_.progressive_mode || options.acceptable_fraction >= 1 ||
                           share >= options.acceptable_fraction;
    if (share == 1 || (options.recover_truncated && is_enough)) return absl::OkStatus();
    return Invalid(
        absl::StrCat("the file is truncated after ", whole_rows, " of ", window.height, " rows"));
  }

 private:
  absl::Status Invalid(std::string_view reason) const {
    return errors::InvalidArgument("Invalid JPEG data or crop window, data size ", file_.size(),
                                   ": ", reason);
  }

  absl::Status Run(absl::FunctionRef<void()> calls) {
    return errors_.trap.Run(calls) ? absl::OkStatus() : Invalid(errors_.trap.message());
  }

  absl::Status Start(const JpegDecoding& options, int channels) {
    const bool is_cmyk = codec_.num_components == 4;
    codec_.out_color_space = is_cmyk ? JCS_CMYK : channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    codec_.scale_num = 1;
    codec_.scale_denom = options.ratio;
    codec_.do_fancy_upsampling = options.fancy_upscaling;
    codec_.dct_method = options.accurate_dct ? JDCT_ISLOW : JDCT_IFAST;
    // Each scan of a progressive file costs a pass over the image, however short the scan is.
    progress_.progress_monitor = [](j_common_ptr codec) {
      if (reinterpret_cast<j_decompress_ptr>(codec)->input_scan_number > 1000) {
        JpegErrors::Of(codec).trap.Fail("it has more than 1000 scans");
      }
    };
    codec_.progress = &progress_;
    TF_RETURN_IF_ERROR(Run([&] { jpeg_start_decompress(&codec_); }));
    if (errors_.saw_end_of_file && codec_.progressive_mode) errors_.lacks_data = true;
    return absl::OkStatus();
  }

  // Returns how many rows were read before the data ran out.
  absl::StatusOr<int64_t> ReadRows(const JpegDecoding::Window& window, int channels, uint8_t* to) {
    const bool is_cmyk = codec_.out_color_space == JCS_CMYK;
    const bool is_direct = window.width == codec_.output_width && !is_cmyk;
    const int64_t row_bytes = window.width * channels;
    std::vector<uint8_t> scratch(is_direct ? 0 : codec_.output_width * codec_.output_components);
    int64_t whole_rows = 0;
    TF_RETURN_IF_ERROR(Run([&] {
      // libjpeg moves the left edge back to that of a block.
      JDIMENSION left = window.left;
      JDIMENSION width = window.width;
      if (width != codec_.output_width) jpeg_crop_scanline(&codec_, &left, &width);
      if (window.top > 0) jpeg_skip_scanlines(&codec_, window.top);
      for (int64_t y = 0; y < window.height; ++y, to += row_bytes) {
        JSAMPROW row = is_direct ? to : scratch.data();
        if (jpeg_read_scanlines(&codec_, &row, 1) != 1) errors_.trap.Fail("a row is missing");
        whole_rows += !errors_.lacks_data;
        const uint8_t* const from = row + (window.left - left) * codec_.output_components;
        if (is_cmyk) {
          ConvertCmyk(from, window.width, channels, to);
        } else if (!is_direct) {
          std::copy_n(from, row_bytes, to);
        }
      }
    }));
    return whole_rows;
  }

  void ConvertCmyk(const uint8_t* from, int64_t count, int channels, uint8_t* to) const {
    const int flip = codec_.saw_Adobe_marker ? 0 : 255;  // Adobe stores the inks inverted.
    for (int64_t x = 0; x < count; ++x, from += 4) {
      const auto light = [&](int ink) { return (from[ink] ^ flip) * (from[3] ^ flip) / 255; };
      to = StorePixel(light(0), light(1), light(2), 255, channels, to);
    }
  }

  const std::string_view file_;
  JpegErrors errors_;
  jpeg_progress_mgr progress_ = {};
  jpeg_decompress_struct codec_ = {};
};

}  // namespace

absl::StatusOr<std::string> EncodeJpeg(const uint8_t* pixels, const ImageSize& size,
                                       const JpegEncoding& options) {
  if (size.channels != 1 && size.channels != 3) {
    return errors::InvalidArgument("image must have 1 or 3 channels, got ", size.channels);
  }
  TF_RETURN_IF_ERROR(CheckImageSize("JPEG", size));
  constexpr char kXmpSignature[] = "http://ns.adobe.com/xap/1.0/";  // With its closing zero.
  const std::string xmp = std::string(kXmpSignature, sizeof(kXmpSignature)) + options.xmp_metadata;
  JpegErrors failures;
  JpegSink sink;
  jpeg_compress_struct codec = {};
  codec.err = &failures;
  const absl::Cleanup destroy = [&] { jpeg_destroy_compress(&codec); };
  const bool ok = failures.trap.Run([&] {
    jpeg_create_compress(&codec);
    codec.dest = &sink;
    codec.image_height = size.height;
    codec.image_width = size.width;
    codec.input_components = static_cast<int>(size.channels);
    codec.in_color_space = size.channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(&codec);
    jpeg_set_quality(&codec, options.quality, /*force_baseline=*/TRUE);
    if (options.progressive) jpeg_simple_progression(&codec);
    codec.optimize_coding = options.optimize_size;
    codec.density_unit = options.density_per_cm ? 2 : 1;
    codec.X_density = options.x_density;
    codec.Y_density = options.y_density;
    if (!options.chroma_downsampling) {
      codec.comp_info[0].h_samp_factor = 1;
      codec.comp_info[0].v_samp_factor = 1;
    }
    jpeg_start_compress(&codec, /*write_all_tables=*/TRUE);
    if (!options.xmp_metadata.empty()) {
      jpeg_write_marker(&codec, JPEG_APP0 + 1, reinterpret_cast<const JOCTET*>(xmp.data()),
                        xmp.size());
    }
    for (int64_t y = 0; y < size.height; ++y) {
      auto* row = const_cast<uint8_t*>(pixels + y * size.width * size.channels);
      jpeg_write_scanlines(&codec, &row, 1);
    }
    jpeg_finish_compress(&codec);
  });
  if (!ok) return errors::InvalidArgument("JPEG encoding failed: ", failures.trap.message());
  return std::move(sink.file);
}

absl::Status DecodeJpeg(std::string_view file, const JpegDecoding& options,
                        AllocateImage allocate) {
  if (options.channels != 0 && options.channels != 1 && options.channels != 3) {
    return errors::InvalidArgument("channels must be 0, 1, or 3 for JPEG, got ", options.channels);
  }
  return JpegReader(file).Decode(options, allocate);
}

absl::StatusOr<ImageSize> ReadJpegSize(std::string_view file) {
  return JpegReader(file).ReadHeader();
}

}  // namespace headrace::codecs
