// Splitting text into cells, and what a cell means.
#include "data/csv/splitter.hpp"

#include <fmt/format.h>

#include <random>

#include "data/csv/cells.hpp"
#include "fixtures.hpp"

namespace altgrad::testing {
namespace {

using Cells = std::vector<std::vector<std::string>>;

Cells split(ByteStream stream, char separator = ',') {
    Cells rows;
    for (Splitter splitter(stream, separator); splitter.next();) {
        rows.emplace_back(splitter.cells().begin(), splitter.cells().end());
    }
    return rows;
}

std::string written(const std::string& cell, bool always_quoted) {
    if (!always_quoted && cell.find_first_of(",;\t\n\"") == std::string::npos) {
        return cell;
    }
    std::string quoted = "\"";
    for (const char letter : cell) {
        quoted.append(letter == '"' ? 2 : 1, letter);
    }
    return quoted + '"';
}

}  // namespace

TEST_CASE("random cells come back as they were written, gzipped or not") {
    const Scratch scratch;
    std::mt19937 random(3);
    for (int trial = 0; trial < 18; ++trial) {
        const char separator = ",;\t"[trial % 3];
        const char* const line_end = std::array{"\n", "\r\n", "\r"}[trial / 6];
        Cells rows(300);
        std::string text;
        for (std::vector<std::string>& row : rows) {
            row.resize(2 + (random() % 4));
            for (std::string& cell : row) {
                cell.resize(random() % 8);
                std::ranges::generate(cell, [&] { return "ab \",;\t\n"[random() % 8]; });
                cell = trimmed(cell);
                text += written(cell, random() % 4 == 0) + separator;
            }
            text.replace(text.size() - 1, 1, line_end);
        }
        const fs::path file = scratch.write("table", trial % 2 == 0 ? text : gzip(text));
        CHECK((split(ByteStream::open(file), separator) == rows));
    }
}

TEST_CASE("a row is the same wherever a block of the stream ends in it") {
    const Scratch scratch;
    const std::string row = "a,\"b\"\"\r\n\" ,c\r\nd";
    for (std::size_t inside = 0; inside <= row.size(); ++inside) {
        const std::string filler = std::string((1 << 16) - inside - 1, 'x') + '\n';
        const Cells rows = split(ByteStream::open(scratch.write("table", filler + row)));
        CHECK(Cells(rows.begin() + 1, rows.end()) == Cells{{"a", "b\"\n", "c"}, {"d"}});
    }
}

TEST_CASE("a quote that is left open is refused with its line") {
    CHECK(split({"t", "5\" nail, x"}) == Cells{{"5\" nail", "x"}});
    for (const char* rest : {"x,\"c\nd,e\n", "x,\"c\nd,\"e\n"}) {
        CHECK_THROWS_WITH(split({"t", std::string("\"a\nb\"\n") + rest}),
                          "t:3: the quote that opens cell 2 is not closed where the cell ends");
    }
}

TEST_CASE("a gzipped table that is cut short or altered is refused") {
    const Scratch scratch;
    std::string zipped = gzip("a,b\n1,2\n");
    const fs::path cut = scratch.write("cut", zipped.substr(0, zipped.size() - 4));
    CHECK_THROWS_WITH(split(ByteStream::open(cut)), ContainsSubstring("can't be unzipped"));
    zipped[zipped.size() - 6] ^= 1;
    CHECK_THROWS_WITH(split(ByteStream::open(scratch.write("altered", zipped))),
                      ContainsSubstring("can't be unzipped"));
}

TEST_CASE("random numbers come back exactly, with either decimal mark") {
    std::mt19937_64 random(4);
    for (int trial = 0; trial < 500; ++trial) {
        const double value = std::ldexp(std::normal_distribution()(random), (trial % 200) - 100);
        std::string text =
            trial % 2 == 0 ? fmt::format("{}", value) : fmt::format("{:+.17E}", value);
        CHECK(parse_number(text) == value);
        std::ranges::replace(text, '.', ',');
        CHECK(parse_number(text, ',') == value);
    }
    CHECK(parse_number("\u22121.5") == -1.5);
    for (const char* other :
         {"", "+", "+-1", "1,5", "inf", "nan", "0x10", "1e999", "1 2", "1.2.3"}) {
        CHECK_FALSE(parse_number(other));
    }
}

TEST_CASE("dressed-up numbers are told from dates and ranges") {
    for (const char* number : {"$1,200.50", "12 %", "(3)", "1.234.567,8", "1 234,5", "7-"}) {
        CHECK(looks_like_number(number));
    }
    for (const char* text : {"31.01.2024", "2024-01-31", "10-19", "3+", "1.2.3", "-", "$"}) {
        CHECK_FALSE(looks_like_number(text));
    }
}

}  // namespace altgrad::testing
