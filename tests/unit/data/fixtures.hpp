// Files for the readers' tests, and a Dataset's contents in plain form.
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "base/log.hpp"
#include "data/dataset.hpp"

namespace altgrad::testing {

using Catch::Matchers::ContainsSubstring;

// A temporary folder. While it lives, notes go to `notes`.
class Scratch {
public:
    Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch();

    fs::path write(const fs::path& name, std::string_view bytes) const;

    fs::path folder;
    std::string notes;

private:
    NoteSink earlier_sink_;
};

std::string gzip(std::string_view bytes);
std::string idx(const std::vector<std::uint32_t>& shape, std::string_view values, char type = 8);

using Files = std::vector<std::pair<std::string, std::string>>;
std::string tar(const Files& files);
std::string zip(const Files& files);

// A sample a row.
using Grid = std::vector<std::vector<float>>;
Grid inputs_of(const Samples& samples);
Grid targets_of(const Samples& samples);
std::vector<std::string> classes_of(const Samples& samples);

}  // namespace altgrad::testing
