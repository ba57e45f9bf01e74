#include "data/own/columns.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/log.hpp"
#include "data/csv/cells.hpp"
#include "data/csv/column_reader.hpp"
#include "data/own/summary.hpp"

namespace altgrad {
namespace {

constexpr std::int32_t unseen = -1;

// What some rows hold in a field.
struct Contents {
    double sum = 0;
    std::size_t filled = 0;
    std::vector<bool> has_word;
};

std::vector<Contents> contents_of(const Decoded& data, const Rows& rows) {
    std::vector<Contents> contents;
    for (const Field& field : data.fields) {
        if (field.words.size() >= most_words) {
            throw InputError("{}: {} is over the limit of {} categories", data.name,
                             quoted_cell(field.name), most_words);
        }
        contents.push_back({.has_word = std::vector<bool>(field.words.size())});
    }
    for (const std::uint32_t row : rows) {
        for (std::size_t field = 0; field < contents.size(); ++field) {
            if (const float cell = data.records.floats(field, row); !std::isnan(cell)) {
                Contents& content = contents[field];
                content.sum += cell;
                ++content.filled;
                if (!content.has_word.empty()) {
                    content.has_word[static_cast<std::size_t>(cell)] = true;
                }
            }
        }
    }
    return contents;
}

Column fit_column(const Field& field, const Contents& content, std::size_t rows) {
    Column column{field.name};
    if (field.words.empty()) {
        column.mean =
            static_cast<float>(content.sum / std::max(static_cast<double>(content.filled), 1.0));
        return column;
    }
    if (content.filled < rows) {
        column.categories.emplace_back();
    }
    for (std::size_t word = 0; word < field.words.size(); ++word) {
        if (content.has_word[word]) {
            column.categories.push_back(field.words[word]);
        }
    }
    std::ranges::sort(column.categories);
    return column;
}

// Where a column's cells are, and for text the category of each word, of any other word, and of
// an empty cell.
struct Route {
    std::size_t field = 0;
    std::vector<std::int32_t> categories;
};

std::vector<Route> routes_of(std::span<const Column> columns, const std::vector<Field>& fields) {
    std::vector<Route> routes;
    for (const Column& column : columns) {
        Route route{routes.empty() ? 0 : routes.back().field + 1};
        while (fields.at(route.field).name != column.name) {
            ++route.field;
        }
        if (!column.categories.empty()) {
            const auto places = places_of(column.categories);
            const auto place_of = [&](const std::string& word) {
                return places.contains(word) ? places.at(word) : unseen;
            };
            std::ranges::transform(fields[route.field].words, std::back_inserter(route.categories),
                                   place_of);
            route.categories.insert(route.categories.end(), {unseen, place_of("")});
        }
        routes.push_back(std::move(route));
    }
    return routes;
}

}  // namespace

std::vector<Column> fit_columns(const Decoded& data, const Rows& rows) {
    const std::vector<Contents> contents = contents_of(data, rows);
    std::vector<Column> columns;
    std::vector<std::string> idle;
    for (std::size_t field = 0; field < contents.size(); ++field) {
        Column column = fit_column(data.fields[field], contents[field], rows.size());
        if (contents[field].filled == 0 || column.categories.size() == 1) {
            idle.push_back(column.name);
        } else {
            columns.push_back(std::move(column));
        }
    }
    if (!idle.empty()) {
        note(fmt::format("{}: left out as empty or all one word: {}", data.name, listed(idle)));
    }
    if (columns.empty()) {
        throw InputError("{} has no column left to learn from; list some in data.features",
                         data.name);
    }
    return columns;
}

void Encoder::encode(Decoded& data) {
    const std::vector<Route> routes = routes_of(columns_, data.fields);
    const auto encode_row = [&](std::span<const float> cells, std::span<float> inputs) {
        float* input = inputs.data();
        for (std::size_t index = 0; index < routes.size(); input += columns_[index++].width()) {
            const std::vector<std::int32_t>& categories = routes[index].categories;
            const float cell = cells[routes[index].field];
            const bool is_empty = std::isnan(cell);
            if (categories.empty()) {
                counts_[index].empty += is_empty ? 1 : 0;
                *input = is_empty ? columns_[index].mean : cell;
            } else if (const std::int32_t category =
                           is_empty ? categories.back()
                                    : categories[static_cast<std::size_t>(cell)];
                       category != unseen) {
                input[category] = 1;
            } else {
                ++counts_[index].unseen;
            }
        }
    };
    std::size_t width = 0;
    for (const Column& column : columns_) {
        width += column.width();
    }
    data.storage->cells.reshape(width, encode_row);
    data.records.floats = data.storage->cells.view();
    for (std::size_t index = 0; index < columns_.size(); ++index) {
        if (counts_[index].empty > 0 && std::isnan(columns_[index].mean)) {
            throw InputError("{}: input {} has an empty cell, and a model of images can't fill it",
                             data.name, index + 1);
        }
    }
}

void Encoder::report(const std::string& file) const {
    const auto tell = [&](std::size_t Counts::* count, std::string_view level,
                          std::string_view what) {
        std::vector<std::string> parts;
        for (std::size_t index = 0; index < columns_.size(); ++index) {
            if (counts_[index].*count > 0) {
                parts.push_back(fmt::format("{} in {}", counts_[index].*count,
                                            quoted_cell(columns_[index].name)));
            }
        }
        if (!parts.empty()) {
            note(fmt::format("{}{}: {}: {}", level, file, what, shortened(parts)));
        }
    };
    tell(&Counts::empty, "", "empty cells, which take the training mean");
    tell(&Counts::unseen,
         "warning: ", "categories unseen in training, which count as none of the known");
}

void leave_categories_unscaled(Schema& schema) {
    std::size_t first = 0;
    for (const Column& column : schema.columns) {
        if (!column.categories.empty()) {
            std::fill_n(&schema.input_scaling.offset[first], column.width(), 0.0F);
            std::fill_n(&schema.input_scaling.factor[first], column.width(), 1.0F);
        }
        first += column.width();
    }
}

}  // namespace altgrad
