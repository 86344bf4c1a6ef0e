#include "tensorflow/core/lib/codecs/wav.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "absl/strings/escaping.h"
#include "tensorflow/core/lib/codecs/little_endian.h"

namespace headrace::codecs {
namespace {

constexpr float kFullScale = 32768;
constexpr int kSampleBytes = 2;
constexpr uint32_t kPcm = 1;
constexpr size_t kFormatChunkBytes = 16;

absl::Status ReadFormatChunk(std::string_view chunk, Wav& wav) {
  constexpr uint32_t kExtensible = 0xFFFE;
  constexpr size_t kSubformatOffset = 24;
  if (chunk.size() < kFormatChunkBytes) {
    return errors::InvalidArgument("Bad format chunk size for WAV: ", chunk.size());
  }
  uint32_t encoding = LoadLittleEndian(chunk, 0, 2);
  if (encoding == kExtensible && chunk.size() >= kSubformatOffset + 2) {
    encoding = LoadLittleEndian(chunk, kSubformatOffset, 2);
  }
  if (encoding != kPcm) {
    return errors::InvalidArgument("Bad audio format for WAV: Expected 1 (PCM), but got ",
                                   encoding);
  }
  if (const uint32_t bits = LoadLittleEndian(chunk, 14, 2); bits != 8 * kSampleBytes) {
    return errors::InvalidArgument("Can only read 16-bit WAV files, but received ", bits);
  }
  wav.channels = LoadLittleEndian(chunk, 2, 2);
  wav.sample_rate = static_cast<int32_t>(LoadLittleEndian(chunk, 4, 4));
  const int64_t frame_bytes = LoadLittleEndian(chunk, 12, 2);
  if (wav.channels == 0 || wav.sample_rate <= 0 || frame_bytes != wav.channels * kSampleBytes) {
    return errors::InvalidArgument("Bad WAV header: ", wav.channels, " channel(s) in frames of ",
                                   frame_bytes, " bytes, at a rate of ", wav.sample_rate);
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::string> EncodeWav(const float* samples, int64_t frames, int64_t channels,
                                      int64_t sample_rate) {
  constexpr int64_t kHeaderBytes = 44;
  constexpr int64_t kMaxField = std::numeric_limits<uint32_t>::max();
  if (channels < 1 || channels > std::numeric_limits<int16_t>::max()) {
    return errors::InvalidArgument("A WAV file has from 1 to 32767 channels, not ", channels);
  }
  const int64_t frame_bytes = channels * kSampleBytes;
  if (sample_rate < 1 || sample_rate > kMaxField / frame_bytes) {
    return errors::InvalidArgument("sample_rate must be from 1 to ", kMaxField / frame_bytes,
                                   ", not ", sample_rate);
  }
  if (frames > (kMaxField - kHeaderBytes) / frame_bytes) {
    return errors::InvalidArgument(frames, " frames of ", channels,
                                   " channel(s) exceed the 4 GB of a WAV file");
  }
  const int64_t data_bytes = frames * frame_bytes;
  std::string file = "RIFF";
  file.reserve(kHeaderBytes + data_bytes);
  AppendLittleEndian(file, kHeaderBytes - 8 + data_bytes, 4);
  file += "WAVEfmt ";
  AppendLittleEndian(file, kFormatChunkBytes, 4);
  AppendLittleEndian(file, kPcm, 2);
  AppendLittleEndian(file, channels, 2);
  AppendLittleEndian(file, sample_rate, 4);
  AppendLittleEndian(file, sample_rate * frame_bytes, 4);
  AppendLittleEndian(file, frame_bytes, 2);
  AppendLittleEndian(file, 8 * kSampleBytes, 2);
  file += "data";
  AppendLittleEndian(file, data_bytes, 4);
  for (int64_t i = 0; i < frames * channels; ++i) {
    const float level = std::isnan(samples[i]) ? 0 : std::round(samples[i] * kFullScale);
    AppendLittleEndian(file, static_cast<int32_t>(std::clamp(level, -kFullScale, kFullScale - 1)),
                       kSampleBytes);
  }
  return file;
}

float Wav::Sample(int64_t frame, int64_t channel) const {
  const size_t offset = (frame * channels + channel) * kSampleBytes;
  const auto level = static_cast<int16_t>(LoadLittleEndian(data, offset, kSampleBytes));
  return static_cast<float>(level) / kFullScale;
}

absl::StatusOr<Wav> ParseWav(std::string_view file) {
  constexpr size_t kRiffBytes = 12;
  constexpr size_t kChunkHeaderBytes = 8;
  constexpr size_t kUntilEndOfFile = 0xFFFFFFFF;  // Left by writers that cannot seek.
  if (file.size() < kRiffBytes || file.substr(0, 4) != "RIFF" || file.substr(8, 4) != "WAVE") {
    return errors::InvalidArgument("Header mismatch: Expected RIFF and WAVE but found '",
                                   absl::CHexEscape(file.substr(0, kRiffBytes)), "'");
  }
  Wav wav;
  for (file.remove_prefix(kRiffBytes); file.size() >= kChunkHeaderBytes;) {
    const std::string_view name = file.substr(0, 4);
    size_t size = LoadLittleEndian(file, 4, 4);
    file.remove_prefix(kChunkHeaderBytes);
    if (size == kUntilEndOfFile) size = file.size();
    if (size > file.size()) {
      return errors::InvalidArgument("Data too short: the WAV chunk '", absl::CHexEscape(name),
                                     "' has ", file.size(), " of its ", size, " bytes");
    }
    if (name == "fmt ") TF_RETURN_IF_ERROR(ReadFormatChunk(file.substr(0, size), wav));
    if (name == "data") {
      if (wav.channels == 0) return errors::InvalidArgument("No format chunk before the WAV data");
      wav.data = file.substr(0, size);
      wav.frames = static_cast<int64_t>(size) / (wav.channels * kSampleBytes);
      return wav;
    }
    file.remove_prefix(std::min(size + size % 2, file.size()));  // Chunks start at even offsets.
  }
  return errors::InvalidArgument("No data chunk found in WAV");
}

}  // namespace headrace::codecs
