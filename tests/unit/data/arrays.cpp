// The user's own .npy, .npz and IDX files.
#include <fmt/ranges.h>

#include <cmath>
#include <random>

#include "fixtures.hpp"

namespace altgrad::testing {
namespace {

using namespace std::literals;
using Words = std::vector<std::string>;

std::string npy(std::string_view type, std::string_view shape, std::string_view values,
                bool is_fortran = false) {
    const std::string header =
        fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': ({}), }}\n", type,
                    is_fortran ? "True" : "False", shape);
    return fmt::format("\x93NUMPY\1{:c}{:c}{:c}{}{}", 0, header.size(), 0, header, values);
}

template <class Number>
std::string stored(const std::vector<float>& values, bool is_big_endian = false) {
    std::string bytes;
    for (const float value : values) {
        auto one = std::bit_cast<std::array<char, sizeof(Number)>>(static_cast<Number>(value));
        if (is_big_endian) {
            std::ranges::reverse(one);
        }
        bytes.append(one.begin(), one.end());
    }
    return bytes;
}

Dataset load(const Scratch& scratch, const std::string& inputs, const std::string& labels) {
    const fs::path file = scratch.write("x", inputs);
    const fs::path label = scratch.write("y.npy", labels);
    return load_dataset(
        {.train = file, .test = file, .label = {label, label}, .scale = Scale::none});
}

const std::string two_labels = npy("|b1", "2,", "\1\0"sv);

}  // namespace

TEST_CASE("random arrays come back in every type, byte order and layout") {
    const Scratch scratch;
    std::mt19937 random(6);
    for (int trial = 0; trial < 10; ++trial) {
        const std::uint32_t rows = 1 + (random() % 4);
        const std::uint32_t cols = 1 + (random() % 4);
        std::vector<float> values(2 * rows * cols);
        std::ranges::generate(values, [&] { return random() % 128; });
        std::vector<float> fortran(values.size());
        for (std::size_t at = 0; at < values.size(); ++at) {
            fortran[(at / cols / rows) + (2 * ((at / cols % rows) + (rows * (at % cols))))] =
                values[at];
        }
        const Grid expected{{values.begin(), values.begin() + (rows * cols)},
                            {values.begin() + (rows * cols), values.end()}};
        const std::string shape = fmt::format("2, {}, {}", rows, cols);
        for (const std::string& file :
             {npy("<f4", shape, stored<float>(values)),
              npy(">f8", shape, stored<double>(values, true)),
              npy("<i8", shape, stored<std::int64_t>(fortran), true),
              npy("|u1", shape, stored<std::uint8_t>(fortran), true),
              gzip(idx({2, rows, cols}, stored<std::uint8_t>(values))),
              idx({2, rows, cols}, stored<std::int16_t>(values, true), 0x0B)}) {
            const Dataset data = load(scratch, file, two_labels);
            CHECK(inputs_of(data.train) == expected);
            CHECK(inputs_of(data.test) == expected);
            CHECK(classes_of(data.test) == Words{"1", "0"});
        }
    }
}

TEST_CASE("in an array NaN is an empty cell, and labels may be words or one-hot") {
    const Scratch scratch;
    const std::string inputs = npy("<f4", "3, 2", stored<float>({1, NAN, 2, 5, 3, 9}));
    Dataset data = load(scratch, inputs, npy("<f4", "3,", stored<float>({1, 0, NAN})));
    CHECK(inputs_of(data.train) == Grid{{1, 5}, {2, 5}});
    data = load(scratch, inputs,
                npy("<U2", "3,", stored<std::uint32_t>({0xe9, 0, 'a', 'b', 0xe9, 0})));
    CHECK(classes_of(data.train) == Words{"é", "ab", "é"});
    data = load(scratch, inputs, npy("|u1", "3, 2", "\0\1\1\0\0\1"sv));
    CHECK(classes_of(data.train) == Words{"1", "0", "1"});
}

TEST_CASE("labels are found in an archive, beside an IDX file, or in a column") {
    const Scratch scratch;
    const std::string inputs = npy("<f4", "2, 2", stored<float>({5, 1, 6, 0}));
    const std::string archive = zip({{"X_train.npy", inputs},
                                     {"y_train.npy", two_labels},
                                     {"X_test.npy", npy("<f4", "1, 2", stored<float>({7, 7}))},
                                     {"y_test.npy", npy("|u1", "1,", "\1")}});
    Dataset data = load_dataset({.train = scratch.write("a.npz", archive), .scale = Scale::none});
    CHECK(inputs_of(data.test) == Grid{{7, 7}});

    const fs::path images = scratch.write("a-images-idx3-ubyte", idx({2, 1, 1}, "\3\4"));
    scratch.write("a-labels-idx1-ubyte", idx({2}, "\6\7"));
    CHECK(classes_of(load_dataset({.train = images, .test = images}).test) == Words{"6", "7"});

    const fs::path file = scratch.write("a.npy", inputs);
    data = load_dataset({.train = file, .test = file, .label = {"1"}, .scale = Scale::none});
    CHECK(inputs_of(data.test) == Grid{{1}, {0}});
    CHECK(classes_of(data.test) == Words{"5", "6"});
    CHECK_THROWS_WITH(load_dataset({.train = file}), ContainsSubstring("set data.label"));
}

TEST_CASE("an array that can't be used is refused with the cause") {
    const Scratch scratch;
    const std::string good = npy("<f4", "2, 1", stored<float>({1, 2}));
    for (const auto& [file, message] :
         Files{{good.substr(0, 30), "ends inside its header"},
               {good.substr(0, good.size() - 1), "need 8 bytes, and it has 7"},
               {npy("<f4", "4611686018427387904, 4", "12345678"), "truncated or damaged"},
               {npy("<f4", "-2,", ""), "shape can't be read"},
               {npy("|O", "2,", ""), "Python objects"},
               {npy("<c8", "2,", ""), "save them as float32"},
               {npy("<f4", "2,", stored<float>({1, INFINITY})), "inf in the sample at index 1"},
               {npy("<f4", "1,", stored<float>({1})), "has 1 samples, but"},
               {zip({{"sheet.xml", ""}}), "workbook"},
               {zip({{"a.npy", good}, {"b.npy", good}}), "has the arrays \"a\", \"b\""},
               {zip({{"X.npy", good}}).substr(0, 60), "truncated or damaged"}}) {
        CHECK_THROWS_WITH(load(scratch, file, two_labels), ContainsSubstring(message));
    }
}

}  // namespace altgrad::testing
