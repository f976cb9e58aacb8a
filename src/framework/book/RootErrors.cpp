#include "lundframe/framework/book/RootErrors.h"

#include <string>
#include <utility>

namespace lundframe {
namespace {

std::string firstRootError;

void collectRootError(int level, bool abort, const char* location, const char* message) {
  if (level >= kError && firstRootError.empty())
    firstRootError = std::string(location ? location : "ROOT") + ": " + message;
  if (abort) DefaultErrorHandler(level, abort, location, message);
}

} // namespace

RootErrors::RootErrors()
    : previousHandler_(SetErrorHandler(&collectRootError)), previousLevel_(std::exchange(gErrorIgnoreLevel, kWarning)) {
  firstRootError.clear();
}

RootErrors::~RootErrors() {
  SetErrorHandler(previousHandler_);
  gErrorIgnoreLevel = previousLevel_;
}

void RootErrors::check() {
  if (firstRootError.empty()) return;
  for (const char* writing : {"Write", "::Fill:", "::FillImpl:", "Flush"})
    if (firstRootError.find(writing) < firstRootError.find(": ")) throw WriteError(firstRootError);
  throw ReadError(firstRootError);
}

void RootErrors::checkWriting() {
  if (!firstRootError.empty()) throw WriteError(firstRootError);
}

} // namespace lundframe
