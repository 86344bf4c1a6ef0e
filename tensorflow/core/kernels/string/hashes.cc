// Strings to buckets. Trained models depend on every bit of these hashes.

#include <algorithm>
#include <array>
#include <cstring>
#include <string_view>
#include <vector>

#include "absl/numeric/bits.h"
#include "tensorflow/core/framework/kernel.h"
#include "tensorflow/core/kernels/string/elements.h"
#include "tensorflow/core/lib/hash/fingerprint.h"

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

template <uint64_t (*kHash)(std::string_view)>
absl::Status HashToBucket(KernelContext& ctx) {
  const uint64_t buckets = ctx.attr<int64_t>("num_buckets");
  return MapStrings<int64_t>(
      ctx, [&](std::string_view text) { return static_cast<int64_t>(kHash(text) % buckets); });
}
REGISTER_KERNEL("StringToHashBucket", kCpu, HashToBucket<Hash64>);
REGISTER_KERNEL("StringToHashBucketFast", kCpu, HashToBucket<Fingerprint64>);

absl::Status Fingerprint(KernelContext& ctx) {
  const auto& method = ctx.input(1).scalar<std::string>();
  if (method != "farmhash64") return errors::InvalidArgument("Unsupported method: ", method);
  Tensor data = ctx.input(0);
  const int64_t length = data.shape().DropFront(1).num_elements();
  const bool has_strings = data.dtype() == DataType::kString;
  if (has_strings) {  // Each string stands for its fingerprint.
    TF_ASSIGN_OR_RETURN(Tensor hashes, ctx.AllocateTemp(DataType::kUint64, data.shape()));
    std::transform(data.flat<std::string>().begin(), data.flat<std::string>().end(),
                   hashes.mutable_data<uint64_t>(), Fingerprint64);
    data = std::move(hashes);
  }
  if (!IsPlain(data.dtype())) {
    return errors::InvalidArgument("Cannot fingerprint values of type ", data.dtype());
  }
  TF_ASSIGN_OR_RETURN(Tensor* const output, ctx.AllocateOutput(0));
  const size_t row_bytes = length * data.element_size();
  for (int64_t row = 0; row < data.dim(0); ++row) {
    const uint64_t hash = has_strings && length == 1
                              ? data.data<uint64_t>()[row]
                              : Fingerprint64({data.data<char>() + row * row_bytes, row_bytes});
    std::memcpy(output->mutable_bytes() + row * sizeof hash, &hash, sizeof hash);
  }
  return absl::OkStatus();
}
REGISTER_KERNEL("Fingerprint", kCpu, Fingerprint);

}  // namespace
}  // namespace headrace
