#include "data/own/arrays.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/error.hpp"
#include "data/csv/cells.hpp"
#include "data/csv/head.hpp"
#include "data/own/labels.hpp"
#include "data/own/selection.hpp"
#include "data/own/summary.hpp"

namespace altgrad {
namespace {

// NaN is an empty cell.
void read_checked(const Array& array, std::size_t sample, std::span<double> values,
                  bool allows_nan = true) {
    array.read(sample, values);
    for (const double value : values) {
        if (std::abs(value) > largest_input || (std::isnan(value) && !allows_nan)) {
            throw InputError("{} has {} in the sample at index {}", array.data().name, value,
                             sample);
        }
    }
}

std::vector<LabelColumn> read_columns(const Array& array, std::span<const std::size_t> places) {
    std::vector<LabelColumn> columns(places.size());
    std::vector<double> row(array.width());
    for (std::size_t sample = 0; sample < array.count() && !places.empty(); ++sample) {
        read_checked(array, sample, row);
        for (std::size_t index = 0; index < places.size(); ++index) {
            columns[index].values.push_back(row[places[index]]);
        }
    }
    return columns;
}

std::vector<std::size_t> first_places(std::size_t count) {
    std::vector<std::size_t> places(count);
    std::iota(places.begin(), places.end(), 0);
    return places;
}

LabelColumn read_words(const Array& array) {
    LabelColumn column;
    std::map<std::string, double> numbers{{"", NAN}};
    for (std::size_t sample = 0; sample < array.count(); ++sample) {
        const auto [entry, is_new] = numbers.emplace(
            checked_text(array.text(sample), array.data().name, sample), column.words.size());
        if (is_new) {
            column.words.push_back(entry->first);
        }
        column.values.push_back(entry->second);
    }
    return column;
}

// The classes, if every row is a 1 among 0s.
std::optional<LabelColumn> from_one_hot(const std::vector<LabelColumn>& columns) {
    LabelColumn classes;
    for (std::size_t row = 0; row < columns.front().values.size(); ++row) {
        const auto cell = [&](const LabelColumn& column) { return column.values[row]; };
        const auto one = std::ranges::find(columns, 1.0, cell);
        if (one == columns.end() ||
            std::ranges::count(columns, 0.0, cell) + 1 != std::ssize(columns)) {
            return std::nullopt;
        }
        classes.values.push_back(static_cast<double>(one - columns.begin()));
    }
    return classes;
}

std::vector<LabelColumn> read_labels(const Array& labels, const Array& inputs, Request& request) {
    if (labels.count() != inputs.count()) {
        throw InputError("{} has {} samples, but {} has {} labels", inputs.data().name,
                         inputs.count(), labels.data().name, labels.count());
    }
    if (labels.element().is_text()) {
        if (labels.width() > 1) {
            throw InputError("{} has several words a sample, not one class", labels.data().name);
        }
        return {read_words(labels)};
    }
    std::vector<LabelColumn> columns = read_columns(labels, first_places(labels.width()));
    const std::optional<Task> task = request.model != nullptr ? request.model->task : request.task;
    if (columns.size() > 1 && task != Task::regression) {
        if (std::optional<LabelColumn> classes = from_one_hot(columns)) {
            request.task = Task::classification;
            return {std::move(*classes)};
        }
    }
    return columns;
}

// Removes the rows that lack a label, and says which those are.
std::vector<bool> drop_unlabelled(std::vector<LabelColumn>& labels, std::size_t count) {
    std::vector<bool> is_dropped(count);
    for (const LabelColumn& label : labels) {
        for (std::size_t row = 0; row < count; ++row) {
            is_dropped[row] = is_dropped[row] || std::isnan(label.values[row]);
        }
    }
    for (LabelColumn& label : labels) {
        std::size_t kept = 0;
        for (std::size_t row = 0; row < count; ++row) {
            label.values[kept] = label.values[row];
            kept += is_dropped[row] ? 0 : 1;
        }
        label.values.resize(kept);
    }
    return is_dropped;
}

// Treats the array as a table without a header, with any labels of their own as its last columns.
Selection select(const Array& inputs, std::size_t own_labels, Request request,
                 std::vector<std::string>& header) {
    const std::string& file = inputs.data().name;
    for (std::size_t place = 0; place < inputs.width() + own_labels; ++place) {
        header.push_back(column_name(place));
    }
    if (own_labels == 0 && request.model == nullptr && request.label.empty()) {
        throw InputError(
            "{} has no labels: set data.label to their file, or to their column's "
            "number",
            file);
    }
    if (own_labels > 0) {
        request.label.assign(header.end() - static_cast<std::ptrdiff_t>(own_labels), header.end());
        std::erase_if(request.features, [](const auto& name) { return !any_number(name); });
    }
    if (!request.categorical.empty() ||
        (request.model != nullptr &&
         request.model->columns.size() != request.model->input_count())) {
        throw InputError("{} is an array of numbers, and categories need a CSV file", file);
    }
    return select_columns({.names = header}, request, file);
}

void read_inputs(Decoded& data, const Array& array, std::span<const std::size_t> places,
                 const std::vector<bool>& is_dropped) {
    data.records.owner = data.storage;
    if (array.is_plain_bytes() && data.fields.empty() &&
        std::ranges::equal(places, first_places(array.width())) &&
        std::ranges::count(is_dropped, true) == 0) {
        data.storage->borrowed = array.data().owner;
        data.records.bytes = {reinterpret_cast<const std::uint8_t*>(array.data().view.data()),
                              array.width(), array.count()};
        return;
    }
    RowStore& cells = data.storage->cells = RowStore(places.size());
    std::vector<double> row(array.width());
    for (std::size_t sample = 0; sample < array.count(); ++sample) {
        if (!is_dropped[sample]) {
            read_checked(array, sample, row, !data.fields.empty());
            std::ranges::transform(places, cells.add_row().begin(), [&](std::size_t place) {
                return static_cast<float>(row[place]);
            });
        }
    }
    data.records.floats = cells.view();
}

}  // namespace

Decoded decode_arrays(const Arrays& arrays, const Request& asked) {
    const Array& inputs = arrays.inputs;
    Decoded data{.name = inputs.data().name, .storage = std::make_shared<Storage>()};
    if (inputs.element().is_text()) {
        throw InputError("{} holds text, and categories need a CSV file", data.name);
    }
    Request request = asked;
    std::vector<LabelColumn> labels;
    if (arrays.labels) {
        labels = read_labels(*arrays.labels, inputs, request);
    }
    const Selection selection = select(inputs, labels.size(), request, data.header);
    if (!arrays.labels) {
        labels = read_columns(inputs, selection.labels);
    }
    const std::vector<bool> is_dropped = drop_unlabelled(labels, inputs.count());
    note_unlabelled(data.name, std::ranges::count(is_dropped, true));
    for (std::size_t index = 0; index < labels.size(); ++index) {
        labels[index].name = data.header[selection.labels.at(index)];
    }
    if (!labels.empty()) {
        settle_labels(data, labels, request);
    }
    const bool is_images = request.model != nullptr
                               ? std::isnan(request.model->columns.front().mean)
                               : inputs.axes() > 2 || inputs.is_plain_bytes();
    data.planes = is_images ? 1 : 0;
    for (std::size_t index = 0; index < selection.inputs.size() && !is_images; ++index) {
        data.fields.push_back({request.model != nullptr ? request.model->columns[index].name
                                                        : data.header[selection.inputs[index]]});
    }
    read_inputs(data, inputs, selection.inputs, is_dropped);
    return data;
}

}  // namespace altgrad
