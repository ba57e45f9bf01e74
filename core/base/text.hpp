// Users' text, made harmless for the places where it is shown or used.
#pragma once

#include <string>
#include <string_view>

namespace altgrad {

// For a terminal: control characters, bar tabs and line ends, become escapes such as \x1b.
std::string printable(std::string_view text);

// The same with tabs and line ends escaped too, for a table's cell or a progress line.
std::string printable_line(std::string_view text);

// One visible folder's name of at most 200 bytes. Different texts may give the same name.
std::string folder_name(std::string_view text);

// One cell of a CSV file. Text that a spreadsheet would run as a formula gets a ' before it.
std::string csv_cell(std::string_view text);

// One word of a shell command, quoted if it must be.
std::string shell_word(std::string_view text);

// "1 run", "2 runs"
std::string counted(std::size_t count, std::string_view noun);

}  // namespace altgrad
