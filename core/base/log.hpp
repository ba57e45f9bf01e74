// Lines for the user that are not results. They go to standard error unless redirected.
#pragma once

#include <functional>
#include <string_view>

namespace altgrad {

void note(std::string_view line);

// Sends later notes to `sink`, and returns the sink that they went to before.
using NoteSink = std::function<void(std::string_view)>;
NoteSink redirect_notes(NoteSink sink);

}  // namespace altgrad
