// Included before every instrumented source.
#if defined(__cplusplus) && __has_include("absl/base/config.h")
#include "absl/base/config.h"

// Abseil and protobuf are prebuilt, and objects cross between their code and ours. So their headers
// must not notice the sanitizer: they would change layouts, and poison what the other side fills.
#undef ABSL_HAVE_ADDRESS_SANITIZER
#undef ABSL_HAVE_THREAD_SANITIZER

// An index past the end of a span or a vector often lands in valid memory. These check it.
#undef ABSL_OPTION_HARDENED
#define ABSL_OPTION_HARDENED 1
#endif
