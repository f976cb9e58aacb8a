#pragma once

#include <string>

namespace lundframe {

/// The folder that holds include/ and share/, in a checkout, a Python package or a CMake installation.
std::string installPrefix();

} // namespace lundframe
