// The three ways in which a command ends early. Each message is complete, and shown as it is.
#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace altgrad {

class Error : public std::runtime_error {
public:
    template <class... Args>
    explicit Error(fmt::format_string<Args...> format, Args&&... args)
        : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

// The user's file, data or command is at fault. Exit status 2.
struct InputError : Error {
    using Error::Error;
};

// The work began and could not be finished. Exit status 1.
struct RunError : Error {
    using Error::Error;
};

// The user stopped it. Exit status 130.
struct Interrupted : Error {
    using Error::Error;
};

}  // namespace altgrad
