#pragma once

#include <TError.h>

#include <stdexcept>

namespace lundframe {

/// An input cannot be read.
struct ReadError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The output cannot be written.
struct WriteError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// While it lives, collects the errors that ROOT would print before carrying on with whatever it has.
class RootErrors {
public:
  RootErrors();
  RootErrors(const RootErrors&) = delete;
  ~RootErrors();

  /// Throws the first error, if there was one, as a ReadError or a WriteError.
  static void check();

  /// The same, where nothing but the output is in use.
  static void checkWriting();

private:
  ErrorHandlerFunc_t previousHandler_;
  int previousLevel_;
};

} // namespace lundframe
