#include "data/own/table.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "data/formats/unicode.hpp"
#include "data/own/selection.hpp"
#include "data/own/summary.hpp"

namespace altgrad {
namespace {

using Kind = ColumnReader::Kind;

bool is_named_id(std::string_view name) {
    const std::string spaced = " " + folded(name);
    const auto ends_with = [&](const char* ending) { return spaced.ends_with(ending); };
    const bool is_camel_case = name.size() > 2 && (name.ends_with("Id") || name.ends_with("ID")) &&
                               std::islower(static_cast<unsigned char>(name[name.size() - 3])) != 0;
    return is_camel_case || spaced.starts_with(" id_") || spaced.starts_with(" unnamed: ") ||
           std::ranges::any_of(std::array{" id", "_id", "-id", ".id", " level_0"}, ends_with) ||
           spaced == " index";
}

bool is_total(std::string_view cell) {
    constexpr std::array<std::string_view, 7> words{"Total",       "total", "TOTAL", "Totals",
                                                    "Grand Total", "Sum",   "SUM"};
    return std::ranges::find(words, cell) != words.end();
}

// Whole numbers that never repeat, and that leave few gaps or are called an id.
bool is_counter(const ColumnReader& reader, std::string_view name, ConstView cells,
                std::size_t field, std::size_t unlabelled) {
    const auto count = static_cast<double>(cells.cols);
    const double room = (cells.cols < 30 ? count : 2 * count) + static_cast<double>(unlabelled);
    const double span = reader.whole_span();
    if (cells.cols < 5 || reader.filled() < cells.cols || span < count ||
        (span > room && !is_named_id(name))) {
        return false;
    }
    std::vector<float> values(cells.cols);
    for (std::size_t row = 0; row < cells.cols; ++row) {
        values[row] = cells(field, row);
    }
    std::ranges::sort(values);
    constexpr float exact = 1 << 24;  // beyond this, f32 itself makes neighbours equal
    return values.back() > exact || std::ranges::adjacent_find(values) == values.end();
}

}  // namespace

Table::Table(ByteStream& stream, const Request& request)
    : request_(request),
      rows_(stream, expected_names(request),
            request.model == nullptr ? "give one of its names as data.label"
                                     : "give it the training file's column names, or remove it") {
    const Selection selection = select_columns(rows_.layout(), request, rows_.name());
    const auto kind_of = [&](std::size_t column) {
        return std::ranges::count(selection.categorical, column) > 0 ? Kind::text : Kind::open;
    };
    const Schema* model = request.model;
    for (const std::size_t column : selection.inputs) {
        if (model == nullptr) {
            inputs_.emplace_back(rows_, column, kind_of(column));
        } else {
            const std::vector<std::string>& words = model->columns[inputs_.size()].categories;
            inputs_.emplace_back(rows_, column, words.empty() ? Kind::numbers : Kind::text)
                .fix_words(words);
        }
    }
    for (const std::size_t column : selection.labels) {
        Kind kind = request.task == Task::regression ? Kind::numbers : kind_of(column);
        if (model != nullptr) {
            kind = model->task == Task::regression ? Kind::numbers : Kind::text;
        }
        labels_.emplace_back(rows_, column, kind);
        if (model == nullptr || std::ranges::count(model->outputs, "None") > 0) {
            labels_.back().keep_none();
        }
    }
}

Decoded Table::start() const {
    Decoded data{.name = rows_.name(), .storage = std::make_shared<Storage>()};
    data.storage->cells = RowStore(inputs_.size());
    return data;
}

void Table::finish(Decoded& data) const {
    const std::vector<std::string>& names = rows_.layout().names;
    for (const ColumnReader& input : inputs_) {
        data.fields.push_back({request_.model != nullptr
                                   ? request_.model->columns[data.fields.size()].name
                                   : names[input.column()],
                               input.words()});
    }
    data.header = names;
    data.records.owner = data.storage;
    data.records.floats = data.storage->cells.view();
}

void Table::read_inputs(RowStore& cells) {
    const std::span<float> row = cells.add_row();
    for (std::size_t field = 0; field < row.size(); ++field) {
        row[field] = static_cast<float>(inputs_[field].read());
    }
}

// False, with nothing kept, if the row lacks one.
bool Table::read_labels(std::span<LabelColumn> labels) {
    for (std::size_t index = 0; index < labels.size(); ++index) {
        const double value = labels_[index].read();
        if (std::isnan(value)) {
            for (LabelColumn& earlier : labels.first(index)) {
                earlier.values.pop_back();
            }
            return false;
        }
        labels[index].values.push_back(value);
        if (labels.size() == 1 && !labels_[0].is_text()) {
            labels[0].spell(value, labels_[0].cell(), rows_.line());
        }
    }
    return true;
}

// A header whose other names are numbers shows only by its label, which no other row has.
void Table::doubt_first_row(const LabelColumn& label) const {
    if (rows_.layout().header_line == 0 && request_.label.empty() && request_.model == nullptr &&
        label.words.size() > 2 && std::ranges::count(label.values, 0.0) == 1) {
        rows_.refuse(rows_.layout().first_line, labels_.front().column(), label.words.front(),
                     "which no other row has. If this line is the header, give that name as "
                     "data.label; if not, the column's number");
    }
}

void Table::leave_out_ids(Decoded& data, std::size_t unlabelled) {
    RowStore& cells = data.storage->cells;
    std::vector<std::size_t> kept;
    std::vector<ColumnReader> readers;
    std::vector<std::string> ids;
    for (std::size_t field = 0; field < inputs_.size(); ++field) {
        ColumnReader& input = inputs_[field];
        const std::string& name = rows_.layout().names[input.column()];
        if ((input.column() == 0 && rows_.layout().has_index) ||
            is_near_unique(input.words().size(), input.filled()) ||
            is_counter(input, name, cells.view(), field, unlabelled)) {
            ids.push_back(name);
        } else {
            kept.push_back(field);
            readers.push_back(std::move(input));
        }
    }
    inputs_ = std::move(readers);
    if (!ids.empty()) {
        note(fmt::format("{}: left out as row ids, unless data.features lists them: {}", data.name,
                         listed(ids)));
        cells.reshape(kept.size(), [&](std::span<const float> before, std::span<float> after) {
            std::ranges::transform(kept, after.begin(), [&](std::size_t at) { return before[at]; });
        });
    }
}

Decoded Table::read_all() {
    Decoded data = start();
    std::vector<LabelColumn> labels(labels_.size());
    std::size_t unlabelled = 0;
    std::size_t totals = 0;
    std::size_t closing_total = 0;  // the line of the last sample, if it starts with such a word
    while (rows_.next()) {
        if (read_labels(labels)) {
            closing_total = is_total(rows_.cell(0)) ? rows_.line() : 0;
            totals += closing_total > 0 ? 1 : 0;
            read_inputs(data.storage->cells);
        } else {
            ++unlabelled;
        }
    }
    if (closing_total > 0 && totals == 1) {
        throw InputError("{}:{}: the last row looks like a total, not a sample; remove it",
                         data.name, closing_total);
    }
    note_unlabelled(data.name, unlabelled);
    std::ranges::for_each(inputs_, &ColumnReader::check_kind);
    std::ranges::for_each(inputs_, &ColumnReader::check_units);
    if (request_.task != Task::classification) {
        std::ranges::for_each(labels_, &ColumnReader::check_units);
    }
    for (std::size_t index = 0; index < labels.size(); ++index) {
        labels_[index].check_kind();
        labels[index].name = rows_.layout().names[labels_[index].column()];
        labels[index].words = labels_[index].words();
    }
    settle_labels(data, labels, request_);
    doubt_first_row(labels.front());
    if (request_.model == nullptr && request_.features.empty()) {
        leave_out_ids(data, unlabelled);
    }
    finish(data);
    return data;
}

Decoded Table::read_some(std::size_t most) {
    Decoded data = start();
    for (std::size_t count = 0; count < most && rows_.next(); ++count) {
        read_inputs(data.storage->cells);
    }
    finish(data);
    if (data.records.count() == 0 && rows_.empty_rows() > 0) {
        note(fmt::format(
            "warning: {}: no answer for {} with nothing but separators, the first on line {}",
            data.name, counted(rows_.empty_rows(), "row"), rows_.first_empty_line()));
    }
    return data;
}

}  // namespace altgrad
