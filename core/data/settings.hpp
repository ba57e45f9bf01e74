// The [data] table of a pipeline.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/names.hpp"
#include "model/schema.hpp"

namespace altgrad {

enum class Source { digits, mnist, fashion_mnist, cifar10, cifar100 };
constexpr auto names_of(Source /*unused*/) {
    return Names<5>{"digits", "mnist", "fashion-mnist", "cifar10", "cifar100"};
}

enum class Scale { symmetric, unit, standard, none };
constexpr auto names_of(Scale /*unused*/) {
    return Names<4>{"symmetric", "unit", "standard", "none"};
}

// Whether an entry of `label` is a path, and not a column's or an array's name.
inline bool is_label_file(std::string_view label) {
    return label.ends_with(".npy") || label.ends_with(".idx") || label.ends_with("ubyte") ||
           label.ends_with(".gz");
}

// Either `source` or `train` is set. Paths are absolute, and empty where not given.
struct DataSettings {
    std::optional<Source> source;
    std::filesystem::path dir;

    std::filesystem::path train;
    std::filesystem::path test;
    std::vector<std::string> label;  // columns; for arrays, the label files (train, test)
    std::vector<std::string> features;
    std::vector<std::string> categorical;  // columns to take as text, whatever they hold
    std::optional<Task> task;

    Scale scale = Scale::symmetric;
    double validation = 0;
    std::uint64_t split_seed = 0;

    bool operator==(const DataSettings&) const = default;
};

}  // namespace altgrad
