#include "lundframe/framework/describe/installation.h"

#include <dlfcn.h>

#include <cstdlib>

namespace lundframe {

std::string installPrefix() {
  if (const char* const given = std::getenv("LUNDFRAME_PREFIX")) return given;
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(&installPrefix), &library);
  const std::string path = library.dli_fname ? library.dli_fname : "";
  return path.substr(0, path.rfind('/') + 1) + "..";
}

} // namespace lundframe
