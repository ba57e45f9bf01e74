// Runs code that may crash or hang in a copy of this process, so that neither is this one's end.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace altgrad {

struct ChildOutcome {
    // How it ended, if the task did not return: "crashed (Segmentation fault)", "threw: ...".
    std::optional<std::string> mishap;
    std::string said;     // the task's last words to `say`
    std::string printed;  // the end of what it wrote to standard output and error
};

using Say = std::function<void(std::string_view)>;

// Time for which this process is suspended does not count towards `limit`. Throws RunError if
// there can be no child.
ChildOutcome run_in_child(std::chrono::milliseconds limit,
                          const std::function<void(const Say&)>& task);

}  // namespace altgrad
