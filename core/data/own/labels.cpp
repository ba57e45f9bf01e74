#include "data/own/labels.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "data/csv/cells.hpp"
#include "data/csv/column_reader.hpp"

namespace altgrad {
namespace {

std::vector<double> different_values(const LabelColumn& label) {
    std::vector<double> values = label.values;
    std::ranges::sort(values);
    values.erase(std::ranges::unique(values).begin(), values.end());
    return values;
}

// Nothing for what could be either, such as ratings from 1 to 5, or 100 classes.
std::optional<Task> evident_task(const LabelColumn& label) {
    const std::vector<double> values = different_values(label);
    const std::size_t count = values.size();
    const bool is_whole = std::ranges::all_of(values, [](double x) { return x == std::trunc(x); });
    const bool is_run =
        is_whole && values.back() - values.front() + 1 == static_cast<double>(count);
    const bool is_codes = is_run && (values.front() == 0 || values.front() == 1);
    if (count <= 2 || (is_run && count == 3) || (is_codes && values.front() == 0 && count <= 20)) {
        return Task::classification;
    }
    if (is_near_unique(count, label.values.size()) || (count > (is_whole ? 30 : 10) && !is_codes)) {
        return Task::regression;
    }
    return std::nullopt;
}

Task task_of(std::span<const LabelColumn> labels, const Request& request, const std::string& file) {
    const LabelColumn& first = labels.front();
    std::optional<Task> task = request.task;
    if (!task && request.model != nullptr) {
        task = request.model->task;
    }
    if (!task) {
        task = labels.size() > 1      ? Task::regression
               : !first.words.empty() ? Task::classification
                                      : evident_task(first);
    }
    if (!task) {
        const std::vector<double> values = different_values(first);
        throw InputError(
            "{}: the label {} has {} different numbers from {} to {}, which could be classes or "
            "amounts.\nSet data.task to \"classification\" or \"regression\".",
            file, quoted_cell(first.name), values.size(), values.front(), values.back());
    }
    if (task == Task::classification && labels.size() > 1) {
        throw InputError("{}: classification takes one label, not {}", file, labels.size());
    }
    return *task;
}

std::string class_name(const LabelColumn& label, double value) {
    if (!label.words.empty()) {
        return label.words.at(static_cast<std::size_t>(value));
    }
    const auto spelling = label.spellings.find(value);
    const bool is_plain = spelling != label.spellings.end() && parse_number(spelling->second);
    return is_plain ? spelling->second : fmt::format("{}", value);
}

// Numbers by value, words by their bytes.
void number_classes(Decoded& data, const LabelColumn& label, bool is_fitting) {
    std::vector<double> values = different_values(label);
    const bool is_too_varied = is_fitting ? is_near_unique(values.size(), label.values.size())
                                          : values.size() >= most_words;
    if (is_too_varied) {
        throw InputError(
            "{}: the label {} has {} different values in {} rows, like an id and unlike classes.{}",
            data.name, quoted_cell(label.name), values.size(), label.values.size(),
            is_fitting ? "\nSet data.label to the column to predict." : "");
    }
    if (const auto& other = label.respelling) {
        throw InputError(
            "{}:{}: the label {} has both {} and {}, which are one number.\nIf they are one class, "
            "spell them alike; if they are two, list the column in data.categorical.",
            data.name, other->line, quoted_cell(label.name), quoted_cell(other->before),
            quoted_cell(other->cell));
    }
    if (is_fitting && values.size() < 2) {
        throw InputError("{}: the label {} is {} in every row, so there is nothing to learn",
                         data.name, quoted_cell(label.name),
                         quoted_cell(class_name(label, values.front())));
    }
    if (!label.words.empty()) {
        std::ranges::sort(values, {}, [&](double value) { return class_name(label, value); });
    }
    std::map<double, std::int32_t> numbers;
    for (const double value : values) {
        numbers.emplace(value, data.outputs.size());
        data.outputs.push_back(class_name(label, value));
    }
    for (const double value : label.values) {
        data.storage->labels.push_back(numbers.at(value));
    }
    data.records.labels = data.storage->labels;
}

void gather_targets(Decoded& data, std::span<const LabelColumn> labels) {
    const std::size_t count = labels.front().values.size();
    data.storage->targets.resize(count * labels.size());
    const View targets{data.storage->targets.data(), labels.size(), count};
    for (std::size_t target = 0; target < labels.size(); ++target) {
        const LabelColumn& label = labels[target];
        if (!label.words.empty()) {
            throw InputError("{}: regression needs numbers, but {} has {}", data.name,
                             quoted_cell(label.name), quoted_cell(label.words.front()));
        }
        for (std::size_t row = 0; row < count; ++row) {
            targets(target, row) = static_cast<float>(label.values[row]);
        }
    }
    data.outputs = data.labels;
    data.records.targets = targets;
}

}  // namespace

void LabelColumn::spell(double value, std::string_view cell, std::size_t line) {
    if (spellings.size() >= most_words) {
        return;
    }
    const std::string& before = spellings.try_emplace(value, cell).first->second;
    if (before != cell && !respelling && may_be_two_codes(value)) {
        respelling = {line, before, std::string(cell)};
    }
}

void settle_labels(Decoded& data, std::span<const LabelColumn> labels, const Request& request) {
    if (labels.front().values.empty()) {
        throw InputError("{} has no rows with a label", data.name);
    }
    for (const LabelColumn& label : labels) {
        data.labels.push_back(label.name);
    }
    data.task = task_of(labels, request, data.name);
    if (data.task == Task::classification) {
        number_classes(data, labels.front(), request.model == nullptr);
    } else {
        gather_targets(data, labels);
    }
}

}  // namespace altgrad
