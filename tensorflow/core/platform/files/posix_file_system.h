// The machine's own files.
#pragma once

#include <memory>

#include "tensorflow/core/platform/files/file_system.h"

namespace headrace {

std::unique_ptr<FileSystem> NewPosixFileSystem();

}  // namespace headrace
