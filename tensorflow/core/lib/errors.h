// Making and propagating failures. Each code becomes the `tf.errors` class of the same name.
#pragma once

#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"

namespace headrace::errors {

// errors::InvalidArgument("axis ", axis, " is out of range") and the like: the arguments are
// joined by absl::StrCat, which also takes shapes and dtypes.
#define TF_DEFINE_ERROR(Code)                                               \
  template <typename... Parts>                                              \
  [[gnu::cold, gnu::noinline]] absl::Status Code(const Parts&... parts) {   \
    return absl::Status(absl::StatusCode::k##Code, absl::StrCat(parts...)); \
  }
TF_DEFINE_ERROR(Aborted)
TF_DEFINE_ERROR(AlreadyExists)
TF_DEFINE_ERROR(Cancelled)
TF_DEFINE_ERROR(DataLoss)
TF_DEFINE_ERROR(DeadlineExceeded)
TF_DEFINE_ERROR(FailedPrecondition)
TF_DEFINE_ERROR(Internal)
TF_DEFINE_ERROR(InvalidArgument)
TF_DEFINE_ERROR(NotFound)
TF_DEFINE_ERROR(OutOfRange)
TF_DEFINE_ERROR(ResourceExhausted)
TF_DEFINE_ERROR(Unavailable)
TF_DEFINE_ERROR(Unimplemented)
#undef TF_DEFINE_ERROR

// The same failure with more text at the end of its message.
template <typename... Parts>
[[gnu::cold]] absl::Status Append(const absl::Status& status, const Parts&... parts) {
  return absl::Status(status.code(), absl::StrCat(status.message(), parts...));
}

// Within a catch block: the exception as a status. Running out of memory is ResourceExhausted.
absl::Status FromCurrentException();

}  // namespace headrace::errors

#define TF_RETURN_IF_ERROR(...)                                                        \
  do {                                                                                 \
    if (absl::Status tf_status = (__VA_ARGS__); ABSL_PREDICT_FALSE(!tf_status.ok())) { \
      return tf_status;                                                                \
    }                                                                                  \
  } while (false)

// TF_ASSIGN_OR_RETURN(const Shape shape, FunctionReturningStatusOr());
#define TF_ASSIGN_OR_RETURN(target, ...) \
  TF_ASSIGN_OR_RETURN_AS(TF_UNIQUE_NAME(tf_result_), target, __VA_ARGS__)
#define TF_ASSIGN_OR_RETURN_AS(result, target, ...)                        \
  auto result = (__VA_ARGS__);                                             \
  if (ABSL_PREDICT_FALSE(!result.ok())) return std::move(result).status(); \
  target = *std::move(result)

#define TF_UNIQUE_NAME(prefix) TF_PASTE(prefix, __COUNTER__)
#define TF_PASTE(a, b) TF_PASTE_EXPANDED(a, b)
#define TF_PASTE_EXPANDED(a, b) a##b
