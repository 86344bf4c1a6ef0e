#include "tensorflow/core/lib/codecs/gif.h"

#include <gif_lib.h>

#include <algorithm>
#include <vector>

namespace headrace::codecs {
namespace {

constexpr int64_t kGifChannels = 3;

// Walks through a file's frames. Each must be skipped or drawn before the next is looked for.
class GifReader {
 public:
  explicit GifReader(std::string_view file) : file_size_(file.size()), rest_(file) {
    gif_ = DGifOpen(&rest_, ReadBytes, &open_error_);
  }
  GifReader(const GifReader&) = delete;
  GifReader& operator=(const GifReader&) = delete;
  ~GifReader() {
    if (gif_ != nullptr) DGifCloseFile(gif_, &open_error_);
  }

  // Counts the frames. The canvas is grown to hold them all.
  absl::StatusOr<ImageSize> Measure() {
    constexpr int64_t kBestLzwRatio = 4096;
    ImageSize size = {0, 0, kGifChannels, 0};
    while (true) {
      TF_ASSIGN_OR_RETURN(const bool found, NextFrame());
      if (!found) break;
      const GifImageDesc& frame = gif_->Image;
      if (int64_t{frame.Height} * frame.Width / kBestLzwRatio > rest_.size()) {
        return Invalid("the file is too short for a frame of the size that it states");
      }
      size.height = std::max<int64_t>({size.height, gif_->SHeight, frame.Top + frame.Height});
      size.width = std::max<int64_t>({size.width, gif_->SWidth, frame.Left + frame.Width});
      ++size.frames;
      int code_size = 0;
      GifByteType* block = nullptr;
      TF_RETURN_IF_ERROR(Check(DGifGetCode(gif_, &code_size, &block)));
      while (block != nullptr) TF_RETURN_IF_ERROR(Check(DGifGetCodeNext(gif_, &block)));
    }
    TF_RETURN_IF_ERROR(CheckImageSize("GIF", size));
    return size;
  }

  absl::Status Decode(const ImageSize& size, uint8_t* canvas) {
    const int64_t canvas_bytes = size.height * size.width * kGifChannels;
    std::fill_n(canvas, canvas_bytes, 0);
    for (int64_t i = 0; i < size.frames; ++i, canvas += canvas_bytes) {
      TF_RETURN_IF_ERROR(NextFrame().status());
      uint8_t* const next = i + 1 < size.frames ? canvas + canvas_bytes : nullptr;
      const bool is_undone = control_.DisposalMode == DISPOSE_PREVIOUS;
      if (next != nullptr && is_undone) std::copy_n(canvas, canvas_bytes, next);
      TF_RETURN_IF_ERROR(
          Draw(size, i == 0 ? NO_TRANSPARENT_COLOR : control_.TransparentColor, canvas));
      if (next == nullptr || is_undone) continue;
      std::copy_n(canvas, canvas_bytes, next);
      if (control_.DisposalMode != DISPOSE_BACKGROUND) continue;
      for (int y = 0; y < gif_->Image.Height; ++y) {
        std::fill_n(FrameRow(size, y, next), gif_->Image.Width * kGifChannels, 0);
      }
    }
    return absl::OkStatus();
  }

 private:
  static int ReadBytes(GifFileType* gif, GifByteType* to, int count) {
    auto& rest = *static_cast<std::string_view*>(gif->UserData);
    const size_t copied = rest.copy(reinterpret_cast<char*>(to), count);
    rest.remove_prefix(copied);
    return static_cast<int>(copied);
  }

  absl::Status Invalid(const char* reason) const {
    return errors::InvalidArgument("Invalid GIF data, size ", file_size_, ": ",
                                   reason != nullptr ? reason : "the file is damaged");
  }

  absl::Status Check(int result) const {
    return result == GIF_OK ? absl::OkStatus() : Invalid(GifErrorString(gif_->Error));
  }

  // Reads up to a frame's pixels. False at the end of the file.
  absl::StatusOr<bool> NextFrame() {
    if (gif_ == nullptr) return Invalid(GifErrorString(open_error_));
    control_ = {DISPOSAL_UNSPECIFIED, false, 0, NO_TRANSPARENT_COLOR};
    while (true) {
      GifRecordType type = UNDEFINED_RECORD_TYPE;
      TF_RETURN_IF_ERROR(Check(DGifGetRecordType(gif_, &type)));
      if (type == TERMINATE_RECORD_TYPE) return false;
      if (type == IMAGE_DESC_RECORD_TYPE) break;
      int code = 0;
      GifByteType* block = nullptr;
      TF_RETURN_IF_ERROR(Check(DGifGetExtension(gif_, &code, &block)));
      if (code == GRAPHICS_EXT_FUNC_CODE && block != nullptr) {
        DGifExtensionToGCB(block[0], block + 1, &control_);
      }
      while (block != nullptr) TF_RETURN_IF_ERROR(Check(DGifGetExtensionNext(gif_, &block)));
    }
    TF_RETURN_IF_ERROR(Check(DGifGetImageHeader(gif_)));
    if (gif_->Image.Height < 1 || gif_->Image.Width < 1) return Invalid("a frame is empty");
    return true;
  }

  uint8_t* FrameRow(const ImageSize& size, int y, uint8_t* canvas) const {
    return canvas + ((gif_->Image.Top + y) * size.width + gif_->Image.Left) * kGifChannels;
  }

  absl::Status Draw(const ImageSize& size, int transparent, uint8_t* canvas) {
    using Passes = std::vector<std::pair<int, int>>;  // The first row of each, and its step.
    const GifImageDesc& frame = gif_->Image;
    const ColorMapObject* palette = frame.ColorMap != nullptr ? frame.ColorMap : gif_->SColorMap;
    if (palette == nullptr) return Invalid("a frame has no palette");
    std::vector<GifPixelType> row(frame.Width);
    for (const auto& [first, step] :
         frame.Interlace ? Passes{{0, 8}, {4, 8}, {2, 4}, {1, 2}} : Passes{{0, 1}}) {
      for (int y = first; y < frame.Height; y += step) {
        TF_RETURN_IF_ERROR(Check(DGifGetLine(gif_, row.data(), frame.Width)));
        uint8_t* const to = FrameRow(size, y, canvas);
        for (int x = 0; x < frame.Width; ++x) {
          if (row[x] == transparent) continue;
          if (row[x] >= palette->ColorCount) return Invalid("a pixel is not in the palette");
          const GifColorType& color = palette->Colors[row[x]];
          StorePixel(color.Red, color.Green, color.Blue, 255, kGifChannels, to + x * kGifChannels);
        }
      }
    }
    return absl::OkStatus();
  }

  const size_t file_size_;
  std::string_view rest_;
  int open_error_ = 0;
  GifFileType* gif_ = nullptr;
  GraphicsControlBlock control_ = {};  // The current frame's.
};

}  // namespace

absl::Status DecodeGif(std::string_view file, AllocateImage allocate) {
  TF_ASSIGN_OR_RETURN(const ImageSize size, GifReader(file).Measure());
  TF_ASSIGN_OR_RETURN(uint8_t* const pixels, allocate(size));
  return GifReader(file).Decode(size, pixels);
}

}  // namespace headrace::codecs
