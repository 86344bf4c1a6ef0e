// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3").
//
// It scrambles a counter, so any block of a stream can be made without those before it. How words
// become numbers, and which blocks an op uses, is part of what a seed means: do not change either.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

namespace headrace {

// A position in a stream of blocks of four words.
struct Philox {
  using Block = std::array<uint32_t, 4>;

  static constexpr int kRounds = 10;
  static constexpr std::array<uint32_t, 2> kMultipliers = {0xD2511F53, 0xCD9E8D57};
  static constexpr std::array<uint32_t, 2> kKeySteps = {0x9E3779B9, 0xBB67AE85};

  static constexpr uint32_t Low(uint64_t x) { return static_cast<uint32_t>(x); }
  static constexpr uint32_t High(uint64_t x) { return x >> 32; }
  static constexpr uint64_t Join(uint32_t low, uint32_t high) { return uint64_t{high} << 32 | low; }

  Philox Skip(uint64_t blocks) const { return {key, stream, position + blocks}; }

  Block Generate() const {
    Block x = {Low(position), High(position), Low(stream), High(stream)};
    for (uint32_t round = 0; round < kRounds; ++round) {
      const uint64_t a = uint64_t{kMultipliers[0]} * x[0];
      const uint64_t b = uint64_t{kMultipliers[1]} * x[2];
      x = {High(b) ^ x[1] ^ (Low(key) + round * kKeySteps[0]), Low(b),
           High(a) ^ x[3] ^ (High(key) + round * kKeySteps[1]), Low(a)};
    }
    return x;
  }

  uint64_t key = 0;
  uint64_t stream = 0;    // The counter's upper half.
  uint64_t position = 0;  // Its lower half.
};

// The vector loops work in batches of up to this many blocks, and may fill a batch to its end.
inline constexpr int kBatchBlocks = 256;
using BlockOffsets = std::array<uint32_t, kBatchBlocks>;
template <typename T>
using Batch = std::array<T, kBatchBlocks * sizeof(Philox::Block) / sizeof(T)>;

// Makes the blocks that lie `offsets[0]`, ..., `offsets[count - 1]` after `start`.
void GenerateBlocks(const Philox& start, const BlockOffsets& offsets, int count,
                    Batch<uint32_t>& words);

// Turns the first `count` blocks into standard normals, by the Box-Muller transform.
void MakeNormals(const Batch<uint32_t>& words, int count, Batch<float>& normals);

// Box-Muller takes the logarithm of a uniform number, which is raised to this if it is less.
inline constexpr double kLeastUniform = 1e-7;

// A multiple of 2^-kBits in [0, 1).
template <int kBits>
float UnitFloat(uint32_t word) {
  return static_cast<float>(static_cast<int32_t>(word & ((1U << kBits) - 1))) / (1 << kBits);
}

inline double UnitDouble(uint32_t first, uint32_t second) {
  return static_cast<double>(static_cast<int64_t>(Philox::Join(second, first & 0xFFFFF))) * 0x1p-52;
}

inline std::array<double, 2> NormalPair(const uint32_t* block) {
  const double radius =
      std::sqrt(-2 * std::log(std::max(UnitDouble(block[0], block[1]), kLeastUniform)));
  const double angle = 2 * M_PI * UnitDouble(block[2], block[3]);
  return {radius * std::sin(angle), radius * std::cos(angle)};
}

// Reads a stream in order, for algorithms that need one number at a time.
class PhiloxReader {
 public:
  explicit PhiloxReader(const Philox& start) : next_(start) {}

  uint32_t Word() {
    if (used_ == block_.size()) {
      block_ = next_.Generate();
      ++next_.position;
      used_ = 0;
    }
    return block_[used_++];
  }
  uint64_t LongWord() {
    const uint32_t low = Word();
    return Philox::Join(low, Word());
  }
  double Unit() {
    const uint32_t first = Word();
    return UnitDouble(first, Word());
  }

 private:
  Philox next_;
  Philox::Block block_ = {};
  size_t used_ = 4;
};

}  // namespace headrace
