#include "data/own/selection.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <set>

#include "base/error.hpp"
#include "base/log.hpp"
#include "data/csv/cells.hpp"
#include "data/formats/unicode.hpp"
#include "data/own/summary.hpp"

namespace altgrad {
namespace {

using Places = std::vector<std::size_t>;
using NameList = std::vector<std::string>;

class Finder {
public:
    Finder(NameList names, std::string file) : names_(std::move(names)), file_(std::move(file)) {
        for (std::size_t place = 0; place < names_.size(); ++place) {
            places_[folded(names_[place])].push_back(place);
        }
    }

    // The name as written wins over one in another case.
    std::optional<std::size_t> find(const std::string& name) const {
        const auto found = places_.find(folded(trimmed(name)));
        if (found == places_.end()) {
            return std::nullopt;
        }
        Places places = found->second;
        if (places.size() > 1) {
            std::erase_if(places, [&](std::size_t place) { return names_[place] != name; });
        }
        if (places.size() != 1) {
            throw InputError("{}: columns {} and {} are both called {}; rename one", file_,
                             found->second[0] + 1, found->second[1] + 1, quoted_cell(name));
        }
        return places.front();
    }

    // A user may also give a column's number.
    Places find_all(const NameList& wanted, bool takes_numbers) const {
        Places places;
        NameList missing;
        for (const std::string& name : wanted) {
            const std::optional<std::size_t> place = find(name);
            std::size_t number = 0;
            std::from_chars(name.data(), name.data() + name.size(), number);
            if (place) {
                places.push_back(*place);
            } else if (takes_numbers && std::to_string(number) == name &&
                       number - 1 < names_.size()) {
                places.push_back(number - 1);
            } else {
                missing.push_back(name);
            }
        }
        if (!missing.empty()) {
            const std::optional<std::string> near = nearest_name(missing.front(), names_);
            throw InputError("{} has no column {}{}\nIts columns are {}.", file_, listed(missing),
                             near ? "; did you mean " + quoted_cell(*near) + "?" : "",
                             listed(names_));
        }
        return places;
    }

    std::optional<std::size_t> usual_label() const {
        for (const char* name : usual_labels) {
            if (const std::optional<std::size_t> place = find(name)) {
                return place;
            }
        }
        return std::nullopt;
    }

private:
    NameList names_;
    std::string file_;
    std::map<std::string, Places> places_;
};

NameList input_names(const Schema& model) {
    NameList names;
    for (const Column& column : model.columns) {
        names.push_back(column.name);
    }
    return names;
}

Selection select_to_fit(const Layout& layout, const Request& request, const std::string& file) {
    if (layout.names.size() < 2) {
        throw InputError("{} has one column; separate cells with commas, semicolons or tabs", file);
    }
    const Finder finder(layout.names, file);
    Selection selection{finder.find_all(request.features, true),
                        finder.find_all(request.label, true),
                        finder.find_all(request.categorical, true)};
    if (selection.labels.empty()) {
        selection.labels = {finder.usual_label().value_or(layout.names.size() - 1)};
    }
    std::set<std::size_t> used;
    for (const Places* places : {&selection.labels, &selection.inputs}) {
        for (const std::size_t place : *places) {
            if (!used.insert(place).second) {
                throw InputError("{}: {} is used twice among the labels and data.features", file,
                                 quoted_cell(layout.names[place]));
            }
        }
    }
    for (std::size_t place = 0; place < layout.names.size(); ++place) {
        if (request.features.empty() && used.insert(place).second) {
            selection.inputs.push_back(place);
        }
        if (used.contains(place)) {
            finder.find(layout.names[place]);  // a later file's columns are found by their names
        }
    }
    return selection;
}

// Whether the training file had no header.
bool is_nameless(const Schema& model) {
    std::size_t place = 0;
    return std::ranges::all_of(model.header,
                               [&](const auto& name) { return name == column_name(place++); });
}

// The model's names for a file's columns, where one of the two has none: they stand as in the
// training file, with or without its labels and unused columns.
NameList names_by_place(const Layout& layout, const Request& request, const std::string& file) {
    const Schema& model = *request.model;
    const Finder finder(layout.names, file);
    Places labels = finder.find_all(request.label, true);
    if (const auto usual = finder.usual_label();
        usual && labels.empty() && model.labels.size() == 1) {
        labels = {*usual};
    }
    Places others;
    for (std::size_t place = layout.has_index ? 1 : 0; place < layout.names.size(); ++place) {
        if (std::ranges::count(labels, place) == 0) {
            others.push_back(place);
        }
    }
    NameList unlabelled = model.header;
    std::erase_if(unlabelled,
                  [&](const auto& name) { return std::ranges::count(model.labels, name); });
    for (const NameList& order :
         {labels.empty() ? model.header : unlabelled, unlabelled, input_names(model)}) {
        if (order.size() != others.size() || labels.size() > model.labels.size()) {
            continue;
        }
        NameList names(layout.names.size());
        for (std::size_t index = 0; index < others.size(); ++index) {
            names[others[index]] = order[index];
        }
        for (std::size_t index = 0; index < labels.size(); ++index) {
            names[labels[index]] = model.labels[index];
        }
        if (!is_nameless(model)) {
            note(fmt::format("{} has no header, so its columns are taken as {}", file,
                             listed(names)));
        } else if (layout.header_line > 0) {
            note(
                fmt::format("warning: {}: line {} is skipped as a header; the model was trained "
                            "without one, so columns are taken in order",
                            file, layout.header_line));
        }
        return names;
    }
    throw InputError(
        "{} has {} columns to match by place, but the model takes {}, or {} with labels", file,
        layout.names.size(), unlabelled.size(), model.header.size());
}

Selection select_for_model(const Layout& layout, const Request& request, const std::string& file) {
    const Schema& model = *request.model;
    const bool is_by_place = layout.header_line == 0 || is_nameless(model);
    const Finder finder(is_by_place ? names_by_place(layout, request, file) : layout.names, file);
    Selection selection{finder.find_all(input_names(model), false)};
    if (request.purpose != Purpose::predicting) {
        const bool is_given = !is_by_place && !request.label.empty();
        selection.labels = finder.find_all(is_given ? request.label : model.labels, is_given);
    }
    return selection;
}

}  // namespace

std::vector<std::string> expected_names(const Request& request) {
    if (request.model != nullptr) {
        return input_names(*request.model);
    }
    NameList names = request.label;
    names.insert(names.end(), request.features.begin(), request.features.end());
    std::erase_if(names, [](const std::string& name) { return any_number(name).has_value(); });
    return names;
}

Selection select_columns(const Layout& layout, const Request& request, const std::string& file) {
    return request.model != nullptr ? select_for_model(layout, request, file)
                                    : select_to_fit(layout, request, file);
}

}  // namespace altgrad
