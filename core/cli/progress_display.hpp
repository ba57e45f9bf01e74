// A run's progress on standard error: a live bar on a terminal, else a line now and then.
#pragma once

#include <string>

#include "base/log.hpp"
#include "run/observer.hpp"

namespace altgrad {

// The terminal's last line, redrawn in place and gone at the end. Notes appear above it.
class StatusLine {
public:
    StatusLine();
    StatusLine(const StatusLine&) = delete;
    StatusLine& operator=(const StatusLine&) = delete;
    ~StatusLine();

    void show(const std::string& text);

private:
    NoteSink outer_sink_;
    std::string text_;
};

std::string progress_bar(double fraction);

// What it draws is cleared once the last copy is gone.
Observer progress_display();

}  // namespace altgrad
