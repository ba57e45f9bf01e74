#include "cli/progress_display.hpp"

#include <fmt/format.h>

#include <indicators/details/stream_helper.hpp>
#include <memory>
#include <sstream>

#include "base/text.hpp"
#include "cli/table.hpp"
#include "cli/terminal.hpp"

namespace altgrad {
namespace {

constexpr std::size_t bar_width = 14;
constexpr double seconds_between_lines = 1;

// With wrapping off, a line that is too long is cut rather than scrolled. Clearing to the
// screen's end also removes what a resized window has wrapped.
void draw(const std::string& text) {
    std::fputs(fmt::format("\r\x1b[J\x1b[?7l{}\x1b[?7h\r", text).c_str(), stderr);
}

std::string format_rate(double rate) {
    if (rate >= 1e6) {
        return fmt::format("{:.1f}M/s", rate / 1e6);
    }
    return rate >= 1e4 ? fmt::format("{:.0f}k/s", rate / 1e3) : fmt::format("{:.0f}/s", rate);
}

std::string describe(const Activity& now) {
    const bool is_solver = now.stage->trainer->level == Level::solver;
    std::string line = fmt::format(
        "{} {} {}{} {}", styled(stderr, Style::bold, printable_line(now.stage->name)),
        is_solver ? "pass" : "epoch", now.epoch,
        now.epochs > 0 ? fmt::format("/{}", now.epochs) : "", progress_bar(now.fraction));
    if (now.running) {
        line += fmt::format(" loss {:.4f} {}", now.running->loss, format_score(*now.running));
    }
    if (now.samples_per_second) {
        line += "  " + format_rate(*now.samples_per_second);
    }
    if (now.evaluating && (is_solver || now.fraction >= 1)) {
        line += "  evaluating";
    } else if (now.seconds_left) {
        line += *now.seconds_left < 10 ? fmt::format("  {:.0f} s left", *now.seconds_left)
                                       : "  " + format_seconds(*now.seconds_left) + " left";
    }
    return line;
}

std::string describe(const Epoch& epoch) {
    const Evaluation& figures = epoch.figures;
    std::string line = fmt::format("stage {} ({}), {} {}: loss {:.4f}", epoch.stage, epoch.name,
                                   epoch.lr ? "epoch" : "pass", epoch.number, figures.train.loss);
    if (figures.train.accuracy) {
        line += ", train " + format_score(figures.train);
    }
    if (figures.validation) {
        line += ", validation " + format_score(*figures.validation);
    }
    return line + ", test " + format_score(figures.test);
}

}  // namespace

StatusLine::StatusLine() {
    outer_sink_ = redirect_notes([this](std::string_view line) {
        draw("");
        outer_sink_(line);
        draw(text_);
    });
}

StatusLine::~StatusLine() {
    draw("");
    redirect_notes(std::move(outer_sink_));
}

void StatusLine::show(const std::string& text) {
    text_ = text;
    draw(text_);
}

// Only the library's drawing is used: its bars measure standard output, and switch the whole
// process to the user's locale.
std::string progress_bar(double fraction) {
    std::ostringstream bar;
    indicators::details::BlockProgressScaleWriter(bar, bar_width)
        .write(static_cast<float>(100 * fraction));
    return "[" + styled(stderr, Style::cyan, bar.str()) + "]";
}

Observer progress_display() {
    if (is_terminal(stderr)) {
        return {.activity = [line = std::make_shared<StatusLine>()](const Activity& now) {
            line->show(describe(now));
        }};
    }
    return {.epoch = [last = 0.0](const Epoch& epoch) mutable {
        if (epoch.number == 1 || epoch.elapsed - last >= seconds_between_lines) {
            note(describe(epoch));
            last = epoch.elapsed;
        }
    }};
}

}  // namespace altgrad
