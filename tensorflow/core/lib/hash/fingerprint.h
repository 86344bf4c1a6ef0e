// Hashes that never change: trained models depend on every bit of them. None is cryptographic.
#pragma once

#include <cstdint>
#include <string_view>

namespace headrace {

// The function that FarmHash (Pike, 2014) calls Fingerprint64.
uint64_t Fingerprint64(std::string_view bytes);

// One fingerprint for two, in this order.
uint64_t CombineFingerprints(uint64_t first, uint64_t second);

// MurmurHash64A with TensorFlow's seed: the hash of StringToHashBucket.
uint64_t Hash64(std::string_view bytes);

}  // namespace headrace
