#include "data/own/summary.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "base/log.hpp"
#include "base/text.hpp"
#include "data/csv/cells.hpp"
#include "data/formats/unicode.hpp"

namespace altgrad {
namespace {

void note_lookalikes(const std::string& name, const std::vector<std::string>& words) {
    std::map<std::string, const std::string*> seen;
    for (const std::string& word : words) {
        std::string key = folded(plain_spelling(word));
        key.erase(key.find_last_not_of('.') + 1);
        if (const auto [earlier, is_new] = seen.emplace(key, &word); !is_new) {
            note(fmt::format("warning: {} has both {} and {}, which count as different",
                             quoted_cell(name), quoted_cell(*earlier->second), quoted_cell(word)));
            return;
        }
    }
}

std::string describe_inputs(const Schema& schema) {
    const std::string inputs = counted(schema.input_count(), "input");
    if (schema.columns.empty()) {
        return inputs + ", scaled together as an image's pixels";
    }
    std::vector<std::string> texts;
    for (const Column& column : schema.columns) {
        if (!column.categories.empty()) {
            texts.push_back(fmt::format("{} ({})", quoted_cell(column.name), column.width()));
        }
    }
    return fmt::format("{}: {} of numbers{}", inputs,
                       counted(schema.columns.size() - texts.size(), "column"),
                       texts.empty() ? "" : ", and the categories of " + shortened(texts));
}

}  // namespace

std::string shortened(std::span<const std::string> items) {
    const std::span shown = items.first(std::min<std::size_t>(items.size(), 12));
    const std::size_t rest = items.size() - shown.size();
    return fmt::format("{}{}", fmt::join(shown, ", "),
                       rest > 0 ? fmt::format(" and {} more", rest) : "");
}

std::string listed(std::span<const std::string> names) {
    std::vector<std::string> quoted;
    std::ranges::transform(names, std::back_inserter(quoted), quoted_cell);
    return shortened(quoted);
}

void note_unlabelled(const std::string& file, std::size_t rows) {
    if (rows > 0) {
        note(fmt::format("{}: left out {} with no label", file, counted(rows, "row")));
    }
}

void note_summary(const std::string& file, const Dataset& data) {
    const Schema& schema = data.schema();
    note(fmt::format(
        "{}: {} to train on, {}{} to test", file, counted(data.train.size(), "row"),
        data.validation.empty() ? "" : fmt::format("{} to validate, ", data.validation.size()),
        data.test.size()));
    if (schema.task == Task::regression) {
        note("  regression of " + listed(schema.outputs));
    } else {
        const std::string label = schema.labels.empty() ? "label" : schema.labels.front();
        note(fmt::format("  classification of {} into {}", quoted_cell(label),
                         listed(schema.outputs)));
        note_lookalikes(label, schema.outputs);
    }
    note("  " + describe_inputs(schema));
    for (const Column& column : schema.columns) {
        note_lookalikes(column.name, column.categories);
    }
}

}  // namespace altgrad
