#include "tensorflow/core/lib/errors.h"

#include <new>
#include <stdexcept>
#include <system_error>

namespace headrace::errors {

absl::Status FromCurrentException() {
  try {
    throw;
  } catch (const std::bad_alloc&) {
    return ResourceExhausted("OOM: the host is out of memory");
  } catch (const std::length_error& error) {
    return ResourceExhausted("OOM: a size is too large to allocate (", error.what(), ")");
  } catch (const std::system_error& error) {
    if (error.code() != std::errc::resource_unavailable_try_again) return Internal(error.what());
    return ResourceExhausted("Cannot start a thread: ", error.what());
  } catch (const std::exception& error) {
    return Internal(error.what());
  }
}

}  // namespace headrace::errors
