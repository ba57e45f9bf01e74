#include "data/own/array_files.hpp"

#include <algorithm>
#include <ranges>

#include "base/error.hpp"
#include "data/csv/cells.hpp"
#include "data/formats/archive.hpp"
#include "data/formats/unicode.hpp"
#include "data/own/summary.hpp"
#include "data/settings.hpp"

namespace altgrad {
namespace {

using namespace std::literals;

constexpr std::string_view zip_magic = "PK\3\4";
constexpr std::array input_names{"x", "data", "images", "features", "inputs", "arr_0"};
constexpr std::array label_names{"y", "label", "labels", "target", "targets", "arr_1"};

Array parse_array(const Bytes& file) {
    return file.view.starts_with(npy_magic) ? parse_npy(file) : parse_idx(file);
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    const std::size_t at = text.rfind(from);
    return at == std::string::npos ? text : text.replace(at, from.size(), to);
}

bool is_of_test_set(const std::string& array) {
    const std::string name = folded(array);
    return name.ends_with("_test") || name.starts_with("test_");
}

// The one given, or that of train-images-idx3-ubyte and its like.
std::optional<fs::path> label_file(const fs::path& inputs, const Request& request) {
    if (!request.label.empty()) {
        return is_label_file(request.label[0]) ? std::optional(request.label[0]) : std::nullopt;
    }
    const fs::path sibling =
        inputs.parent_path() /
        replaced(replaced(inputs.filename(), "images", "labels"), "idx3", "idx1");
    std::error_code absent;
    return sibling != inputs && fs::exists(sibling, absent) ? std::optional(sibling) : std::nullopt;
}

std::string_view naming_advice(Purpose purpose) {
    if (purpose == Purpose::training) {
        return "Call the inputs X and the labels y, or name one each in data.features and "
               "data.label.";
    }
    return purpose == Purpose::testing ? "A test set needs inputs and labels, as X_test and y_test."
                                       : "Call the inputs X.";
}

}  // namespace

bool is_array_file(std::string_view start) {
    return start.starts_with(npy_magic) || start.starts_with(zip_magic) ||
           start.starts_with("\0\0"sv);
}

ArrayFile::ArrayFile(Bytes file) : file_(std::move(file)) {
    if (!file_.view.starts_with(zip_magic)) {
        return;
    }
    for (const auto& [name, member] : unpack(file_)) {
        if (name.ends_with(".npy")) {
            members_[fs::path(name).stem()] = member;
        }
    }
    if (members_.empty()) {
        throw InputError(
            "{} is a workbook or a zip archive without arrays; save or unpack the "
            "table as CSV",
            file_.name);
    }
    file_ = {file_.name};
}

std::optional<Array> ArrayFile::member(std::span<const std::string> given,
                                       std::span<const char* const> usual, Purpose purpose) const {
    const std::string part = purpose == Purpose::training ? "train" : "test";
    const std::vector<std::string> stems =
        given.empty() ? std::vector<std::string>(usual.begin(), usual.end())
                      : std::vector{replaced(given.front(), "train", part)};
    std::vector<std::string> names;
    for (const std::string& stem : stems) {
        names.insert(names.end(),
                     {fmt::format("{}_{}", stem, part), fmt::format("{}_{}", part, stem)});
        // Beside a test set, an array with a bare name belongs to the training set.
        if (purpose == Purpose::training || !has_test_set() || is_of_test_set(stem)) {
            names.push_back(stem);
        }
    }
    for (const std::string& wanted : names) {
        for (const auto& [name, bytes] : members_) {
            if (folded(name) == folded(wanted)) {
                return parse_npy(bytes);
            }
        }
    }
    return std::nullopt;
}

bool ArrayFile::has_test_set() const {
    return std::ranges::any_of(std::views::keys(members_), is_of_test_set);
}

Arrays ArrayFile::arrays(const Request& request) const {
    const bool wants_labels = request.purpose != Purpose::predicting;
    std::optional<Array> labels;
    if (const auto path = wants_labels ? label_file(file_.name, request) : std::nullopt) {
        labels = parse_array(read_unzipped(*path));
    }
    if (members_.size() <= 1) {
        return {parse_array(members_.empty() ? file_ : members_.begin()->second), labels};
    }
    const std::optional<Array> inputs = member(request.features, input_names, request.purpose);
    if (wants_labels && !labels) {
        labels = member(request.label, label_names, request.purpose);
    }
    if (!inputs || (wants_labels && !labels) || request.features.size() > 1) {
        const auto keys = std::views::keys(members_);
        const std::vector<std::string> names(keys.begin(), keys.end());
        throw InputError("{} has the arrays {}.\n{}", file_.name, listed(names),
                         naming_advice(request.purpose));
    }
    return {*inputs, labels};
}

}  // namespace altgrad
