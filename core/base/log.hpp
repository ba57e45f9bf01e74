// Lines for the user that are not results. They go to standard error unless redirected.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>

namespace altgrad {

void note(std::string_view line);

// Sends later notes to `sink`, and returns the sink that they went to before.
using NoteSink = std::function<void(std::string_view)>;
NoteSink redirect_notes(NoteSink sink);

// While one lives, a line that it has seen before is dropped.
class NotesOnce {
public:
    NotesOnce();
    NotesOnce(const NotesOnce&) = delete;
    NotesOnce& operator=(const NotesOnce&) = delete;
    ~NotesOnce() { redirect_notes(before_); }

private:
    std::set<std::string> seen_;
    NoteSink before_;
};

}  // namespace altgrad
