#include "data/csv/splitter.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "data/csv/cells.hpp"

namespace altgrad {
namespace {

bool ends_line(char letter) {
    return letter == '\n' || letter == '\r';
}

char* skip_spaces(char* at, const char* end) {
    while (at < end && *at == ' ') {
        ++at;
    }
    return at;
}

}  // namespace

// From an opening quote to the cell's end, or to `end` if the window is too short to tell.
char* Splitter::split_quoted(char* at, char* end) {
    char* close = std::find(at + 1, end, '"');
    while (end - close > 1 && close[1] == '"') {
        close = std::find(close + 2, end, '"');
    }
    if (close == end && !stream_.has_ended()) {
        return end;
    }
    char* const after = close == end ? end : skip_spaces(close + 1, end);
    if (close == end || (after < end && *after != separator_ && !ends_line(*after))) {
        throw InputError("{}:{}: the quote that opens cell {} is not closed where the cell ends",
                         stream_.name(), line_, cells_.size() + 1);
    }
    quoted_.push_back(cells_.size());
    cells_.emplace_back(at + 1, close);
    return after;
}

// Returns where the row's line end is, or `end`.
char* Splitter::split_row(char* at, char* end) {
    cells_.clear();
    quoted_.clear();
    for (const char separator = separator_;; ++at) {
        at = skip_spaces(at, end);
        if (at < end && *at == '"') {
            at = split_quoted(at, end);
        } else {
            const char* const start = at;
            while (at < end && *at != separator && !ends_line(*at)) {
                ++at;
            }
            cells_.push_back(trimmed({start, at}));
        }
        if (at == end || *at != separator) {
            return at;
        }
        if (cells_.size() == most_cells) {
            throw InputError("{}:{}: the row is over the limit of {} cells", stream_.name(), line_,
                             most_cells);
        }
    }
}

// In place: doubled quotes become one, and every line end a \n.
void Splitter::unescape(std::string_view& cell) {
    char* const start = const_cast<char*>(cell.data());  // in the stream's window
    char* out = start;
    for (std::size_t at = 0; at < cell.size(); ++at) {
        const char letter = cell[at];
        at += letter == '"' || cell.substr(at).starts_with("\r\n") ? 1 : 0;
        next_line_ += ends_line(letter) ? 1 : 0;
        *out++ = ends_line(letter) ? '\n' : letter;
    }
    cell = trimmed({start, out});
}

bool Splitter::next() {
    line_ = next_line_++;
    if (stream_.peek(1).empty()) {
        return false;
    }
    std::span<char> window;
    std::size_t length = 0;
    do {  // until the window holds the row and both bytes of a \r\n
        window = stream_.window();
        length = split_row(window.data(), window.data() + window.size()) - window.data();
        if (length > longest_row) {
            throw InputError("{}:{}: the row is over the limit of {} MB; is a quote left open?",
                             stream_.name(), line_, longest_row >> 20);
        }
    } while (window.size() - length < 2 && stream_.read_more());
    const std::string_view rest(window.begin() + static_cast<std::ptrdiff_t>(length), window.end());
    stream_.consume(length + (rest.starts_with("\r\n") ? 2 : rest.substr(0, 1).size()));
    for (const std::size_t index : quoted_) {
        unescape(cells_[index]);
    }
    return true;
}

bool Splitter::is_blank() const {
    return std::ranges::all_of(cells_, &std::string_view::empty);
}

}  // namespace altgrad
