// Strings to buckets. Trained models depend on every bit of these hashes.

#include <array>
#include <cstring>
#include <string_view>
#include <vector>

#include "absl/numeric/bits.h"
#include "tensorflow/core/framework/kernel.h"
#include "tensorflow/core/kernels/string/elements.h"

namespace headrace {
namespace {

// SipHash-2-4, as section 2 of "SipHash: a fast short-input PRF" (Aumasson and Bernstein, 2012)
// defines it. Words are little-endian, like the machine.
uint64_t SipHash(uint64_t key0, uint64_t key1, std::string_view message) {
  // The constants spell "somepseudorandomlygeneratedbytes".
  std::array<uint64_t, 4> v = {key0 ^ 0x736f6d6570736575, key1 ^ 0x646f72616e646f6d,
                               key0 ^ 0x6c7967656e657261, key1 ^ 0x7465646279746573};
  const auto mix = [&](int sum, int other, int rotation) {
    v[sum] += v[other];
    v[other] = absl::rotl(v[other], rotation) ^ v[sum];
  };
  const auto rounds = [&](int count) {
    for (int round = 0; round < count; ++round) {
      mix(0, 1, 13);
      mix(2, 3, 16);
      v[0] = absl::rotl(v[0], 32);
      mix(2, 1, 17);
      mix(0, 3, 21);
      v[2] = absl::rotl(v[2], 32);
    }
  };
  const auto absorb = [&](std::string_view bytes, uint64_t word) {
    std::memcpy(&word, bytes.data(), bytes.size());
    v[3] ^= word;
    rounds(2);
    v[0] ^= word;
  };
  const uint64_t length = message.size();
  for (; message.size() >= 8; message.remove_prefix(8)) absorb(message.substr(0, 8), 0);
  absorb(message, length << 56);
  v[2] ^= 0xff;
  rounds(4);
  return v[0] ^ v[1] ^ v[2] ^ v[3];
}

absl::Status StringToHashBucketStrong(KernelContext& ctx) {
  const auto& key = ctx.attr<std::vector<int64_t>>("key");
  if (key.size() != 2) return errors::InvalidArgument("Key must have 2 elements, not ", key.size());
  const uint64_t buckets = ctx.attr<int64_t>("num_buckets");
  return MapStrings<int64_t>(ctx, [&](std::string_view text) {
    return static_cast<int64_t>(SipHash(key[0], key[1], text) % buckets);
  });
}
REGISTER_KERNEL("StringToHashBucketStrong", kCpu, StringToHashBucketStrong);

}  // namespace
}  // namespace headrace
