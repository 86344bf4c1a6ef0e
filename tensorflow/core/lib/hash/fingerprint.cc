#include "tensorflow/core/lib/hash/fingerprint.h"

#include <array>
#include <cstring>
#include <functional>
#include <utility>

#include "absl/numeric/bits.h"

namespace headrace {
namespace {

using absl::rotr;

constexpr uint64_t kFinishFactor = 0xc3a5c85c97cb3127;
constexpr uint64_t kBlockFactor = 0xb492b66fbe98f273;
constexpr uint64_t kStartFactor = 0x9ae16a3b2f90404f;

// The little-endian word at `offset`, which counts from the end if negative.
template <typename Word = uint64_t>
uint64_t WordAt(std::string_view bytes, int offset) {
  Word word;
  std::memcpy(&word, bytes.data() + (offset < 0 ? bytes.size() : 0) + offset, sizeof word);
  return word;
}

uint64_t FoldHighBits(uint64_t word) { return word ^ (word >> 47); }

uint64_t Blend(uint64_t first, uint64_t second, uint64_t factor) {
  uint64_t blend = first;
  for (int pass = 0; pass < 2; ++pass) blend = FoldHighBits((blend ^ second) * factor);
  return blend * factor;
}

// Up to 64 bytes are read as words from both ends, which may overlap.
uint64_t ShortFingerprint(std::string_view bytes) {
  const uint64_t size = bytes.size();
  const uint64_t factor = kStartFactor + 2 * size;
  if (size == 0) return kStartFactor;
  if (size < 4) {
    const auto byte = [&](int offset) { return WordAt<uint8_t>(bytes, offset); };
    const uint64_t front = byte(0) + 256 * byte(static_cast<int>(size / 2));
    const uint64_t back = size + 4 * byte(-1);
    return FoldHighBits((front * kStartFactor) ^ (back * kFinishFactor)) * kStartFactor;
  }
  if (size < 8) {
    return Blend(size + 8 * WordAt<uint32_t>(bytes, 0), WordAt<uint32_t>(bytes, -4), factor);
  }
  const auto word = [&](int offset) { return WordAt(bytes, offset); };
  if (size <= 16) {
    const uint64_t front = word(0) + kStartFactor;
    const uint64_t back = word(-8);
    return Blend(rotr(back, 37) * factor + front, (rotr(front, 25) + back) * factor, factor);
  }
  uint64_t carry = 0;
  const auto digest = [&](const std::array<uint64_t, 4>& lanes, uint64_t salt) {
    carry = rotr(lanes[0] + lanes[1], 43) + rotr(lanes[2], 30) + lanes[3];
    return Blend(carry, lanes[0] + rotr(lanes[1] + salt, 18) + lanes[2], factor);
  };
  const uint64_t lead = word(0) * (size <= 32 ? kBlockFactor : kStartFactor);
  const uint64_t outer =
      digest({lead, word(8), word(-8) * factor, word(-16) * kStartFactor}, kStartFactor);
  if (size <= 32) return outer;
  return digest(
      {word(16) * factor, word(24), (carry + word(-32)) * factor, (outer + word(-24)) * factor},
      lead);
}

// Longer texts pass through this state a block at a time. The last block ends where the text
// does, so it may overlap the one before.
class BlockMixer {
 public:
  static constexpr size_t kBlockBytes = 64;

  explicit BlockMixer(uint64_t first_word) {
    constexpr uint64_t kSeed = 81;
    constexpr uint64_t kIncrement = 113;
    active_ = kSeed * kStartFactor + first_word;
    steady_ = kSeed * kBlockFactor + kIncrement;
    resting_ = FoldHighBits(steady_ * kStartFactor + kIncrement) * kStartFactor;
  }

  void Absorb(std::string_view block, uint64_t factor = kBlockFactor, uint64_t weight = 1) {
    active_ = (rotr(active_ + steady_ + front_.sum + WordAt(block, 8), 37) * factor) ^
              (back_.twist * weight);
    steady_ = rotr(steady_ + front_.twist + WordAt(block, 48), 42) * factor + front_.sum * weight +
              WordAt(block, 40);
    resting_ = rotr(resting_ + back_.sum, 33) * factor;
    front_ = Summarize(block, {front_.twist * factor, active_ + back_.sum});
    back_ = Summarize(block.substr(32), {resting_ + back_.twist, steady_ + WordAt(block, 16)});
    std::swap(active_, resting_);
  }

  // `fresh` of the block's bytes have not been absorbed before.
  uint64_t Finish(std::string_view block, uint64_t fresh) {
    const uint64_t factor = kBlockFactor + 2 * (resting_ % 256);
    back_.sum += fresh - 1;
    front_.sum += back_.sum;
    back_.sum += front_.sum;
    Absorb(block, factor, 9);
    const uint64_t sums = Blend(front_.sum, back_.sum, factor);
    const uint64_t twists = Blend(front_.twist, back_.twist, factor);
    return Blend(sums + FoldHighBits(steady_) * kFinishFactor + resting_, twists + active_, factor);
  }

 private:
  struct Summary {  // Of half a block.
    uint64_t sum = 0;
    uint64_t twist = 0;
  };

  static Summary Summarize(std::string_view half, Summary start) {
    const uint64_t one = start.sum + WordAt(half, 0);
    const uint64_t three = one + WordAt(half, 8) + WordAt(half, 16);
    const uint64_t last = WordAt(half, 24);
    return {three + last, one + rotr(three, 44) + rotr(start.twist + one + last, 21)};
  }

  uint64_t active_;  // Trades places with `resting_` after each block.
  uint64_t resting_;
  uint64_t steady_;
  Summary front_;
  Summary back_;
};

}  // namespace

uint64_t Fingerprint64(std::string_view bytes) {
  constexpr size_t kBlock = BlockMixer::kBlockBytes;
  if (bytes.size() <= kBlock) return ShortFingerprint(bytes);
  BlockMixer mixer(WordAt(bytes, 0));
  std::string_view rest = bytes;
  for (; rest.size() > kBlock; rest.remove_prefix(kBlock)) mixer.Absorb(rest);
  return mixer.Finish(bytes.substr(bytes.size() - kBlock), rest.size());
}

uint64_t CombineFingerprints(uint64_t first, uint64_t second) {
  // Murmur's steps for a message of one word, `second`.
  constexpr uint64_t kFactor = 0xc6a4a7935bd1e995;
  const uint64_t state = first ^ kFactor ^ (FoldHighBits(second * kFactor) * kFactor);
  return FoldHighBits(FoldHighBits(state * kFactor) * kFactor);
}

uint64_t Hash64(std::string_view bytes) {
  // libstdc++'s ABI fixes this function, and a test pins its values.
  return std::_Hash_bytes(bytes.data(), bytes.size(), 0xdecafcaffe);
}

}  // namespace headrace
