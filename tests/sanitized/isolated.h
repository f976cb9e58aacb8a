#pragma once

#include <functional>

/// How a round on a damaged file may end.
enum class Outcome { read = 10, refused, root_crashed };

/// Runs `round` in a process of its own, as a job does. Ends the program unless that returns, throws a ReadError or a
/// ConfigurationError, or has a fault within one of ROOT's libraries.
Outcome isolated(const std::function<void()>& round);
