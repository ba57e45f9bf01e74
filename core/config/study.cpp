#include "config/study.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/error.hpp"
#include "base/log.hpp"
#include "config/claims.hpp"
#include "config/grid.hpp"
#include "config/keys.hpp"
#include "config/read.hpp"
#include "config/resolve.hpp"
#include "config/stages.hpp"
#include "config/toml.hpp"

namespace altgrad {
namespace {

constexpr double max_settings = 10'000;
constexpr double max_runs = 100'000;
constexpr double default_validation = 0.1;

struct Group {
    std::string name;
    std::vector<Override> changes;
};

// What all of a study's variants are made from.
struct Recipe {
    const Node& file;
    const Catalog& catalog;
    std::vector<Override> sets;
    std::vector<Point> tuning;
};

std::vector<Group> read_groups(const Node* table) {
    if (table == nullptr) {
        return {{}};
    }
    require_table(*table, "variant");
    std::vector<Group> groups;
    for (const Node& entry : table->children) {
        check_name(entry.key, entry.key_place);
        if (entry.kind != Node::Kind::scalar || entry.scalar != OptionValue(false)) {
            groups.push_back({entry.key, overrides_in(entry)});
        }
    }
    if (groups.empty()) {
        table->key_place.refuse("no variant is left to run");
    }
    return groups;
}

void check_apart(const Node& file, std::span<const Group> groups, std::span<const Override> varied,
                 std::span<const Override> tuned) {
    Claims of_axes(file);
    of_axes.add_axes(varied, "varied");
    of_axes.add_axes(tuned, "tuned");
    for (const auto& [name, changes] : groups) {
        Claims claims = of_axes;
        for (const Override& change : changes) {
            claims.add(change, fmt::format("set by variant {:?}", name));
        }
    }
}

// Trials are compared by their scores, so all must be scored on the same rows.
void check_tunable(std::span<const Override> tuned) {
    const std::set<std::string> harmless{"scale", "features", "categorical"};
    for (const auto& [path, values] : tuned) {
        if (path.front() == "data" && !harmless.contains(path.back())) {
            values.key_place.refuse("this key can't be tuned, as it decides what is scored",
                                    "put it under study.vary");
        }
    }
}

Pipeline resolve_point(const Recipe& recipe, std::vector<Override> changes, const Point& tuned) {
    changes.insert(changes.end(), tuned.begin(), tuned.end());
    changes.insert(changes.end(), recipe.sets.begin(), recipe.sets.end());
    Node tree = with_overrides(recipe.file, changes);
    if (Node* data = tree.find("data"); data != nullptr && data->is_table() && !tuned.empty()) {
        const Node* share = data->find("validation");
        if (share == nullptr || toml_value(*share) == "0" || toml_value(*share) == "0.0") {
            data->erase("validation");
            data->add("validation", Node::of(default_validation));
        }
    }
    return resolve_pipeline(tree, recipe.catalog);
}

std::string trainers_of(const Pipeline& pipeline) {
    std::string ids;
    for (const Stage& stage : pipeline.stages) {
        if (stage.enabled) {
            ids += (ids.empty() ? "" : ", ") + stage.trainer->id;
        }
    }
    return ids;
}

// Drops the keys in which the candidates don't differ, and marks the grid's edges.
void compare_candidates(std::vector<Candidate>& candidates) {
    for (std::size_t key = candidates.front().tuned.size(); key-- > 0;) {
        std::set<std::string> values;
        std::set<std::optional<double>> numbers;
        for (const Candidate& candidate : candidates) {
            values.insert(candidate.tuned[key].value);
            numbers.insert(candidate.tuned[key].number);
        }
        for (Candidate& candidate : candidates) {
            const Setting& setting = candidate.tuned[key];
            if (values.size() == 1) {
                candidate.tuned.erase(candidate.tuned.begin() + static_cast<std::ptrdiff_t>(key));
            } else if (*numbers.begin() && (setting.number == *numbers.begin() ||
                                            setting.number == *numbers.rbegin())) {
                candidate.at_edge.push_back(setting.key);
            }
        }
    }
}

void add_variant(Study& study, const Recipe& recipe, const Group& group, const Point& point) {
    Variant variant{point_name(group.name, point), group.name, settings_at(point)};
    std::vector<Override> changes = group.changes;
    changes.insert(changes.end(), point.begin(), point.end());

    std::vector<Pipeline>& pipelines = study.pipelines.emplace_back();
    std::set<std::string> seen;  // a solver is the same at every learning rate
    try {
        for (const Point& tuned : recipe.tuning) {
            Pipeline pipeline = resolve_point(recipe, changes, tuned);
            if (seen.insert(to_toml(pipeline)).second) {
                variant.candidates.push_back(
                    {point_name("", tuned), settings_at(tuned), {}, trainers_of(pipeline)});
                pipelines.push_back(std::move(pipeline));
            }
        }
    } catch (const InputError& error) {
        refuse_variant(variant, error);
    }
    compare_candidates(variant.candidates);
    study.layout.variants.push_back(std::move(variant));
}

void check_size(const Node& table, double variants, double candidates, std::size_t seeds) {
    const double runs = variants * (candidates + static_cast<double>(seeds));
    if (variants * candidates > max_settings || runs > max_runs) {
        table.key_place.refuse(
            fmt::format(
                "this study has {:.0f} variants, each with {:.0f} tuned settings and {} seeds",
                variants, candidates, seeds),
            {},
            fmt::format("The most is {} different settings and {} runs.", max_settings, max_runs));
    }
}

void check_distinct(const Node& table, const StudyLayout& layout) {
    if (std::set(layout.seeds.begin(), layout.seeds.end()).size() < layout.seeds.size()) {
        table.find("seeds")->place.refuse("a seed is listed twice");
    }
    std::set<std::string> names;
    for (const Variant& variant : layout.variants) {
        if (!names.insert(variant.name).second) {
            table.key_place.refuse(
                fmt::format("two variants would share the folder {:?}", variant.name));
        }
    }
}

// Only a warning: a sweep of learning rates may well include a solver.
void note_twins(const Study& study) {
    std::map<std::string, std::vector<std::string>> names;
    for (std::size_t index = 0; index < study.pipelines.size(); ++index) {
        names[to_toml(study.pipelines[index].front())].push_back(study.layout.variants[index].name);
    }
    for (const auto& [settings, alike] : names) {
        if (alike.size() > 1) {
            note(fmt::format("warning: these variants have the same settings: {}",
                             fmt::join(alike, "; ")));
        }
    }
}

}  // namespace

std::optional<Study> resolve_study(const Node& file, std::span<const std::string> overrides,
                                   const Catalog& catalog) {
    Recipe recipe{file, catalog, parse_overrides(overrides)};
    const Node merged = with_overrides(file, recipe.sets);
    const Node* table = merged.find("study");
    if (table == nullptr) {
        return std::nullopt;
    }
    Study study;
    std::vector<std::uint64_t>& seeds = study.layout.seeds;
    read_table(*table, study_keys(seeds), {.where = "in [study]"});
    const auto groups = read_groups(table->find("variant"));
    const auto varied = read_axes(file, table->find("vary"), recipe.sets);
    const auto tuned = read_axes(file, table->find("tune"), recipe.sets);
    check_tunable(tuned);
    check_apart(file, groups, varied, tuned);
    check_size(*table, static_cast<double>(groups.size()) * point_count(varied), point_count(tuned),
               seeds.size());

    const NotesOnce each_skip_once;
    recipe.tuning = points_of(tuned);
    for (const Group& group : groups) {
        for (const Point& point : points_of(varied)) {
            add_variant(study, recipe, group, point);
        }
    }
    const Pipeline& first = study.pipelines.front().front();
    study.layout.name = first.name;
    if (const Node* seed = merged.find("seed");
        seeds.empty() || (seed != nullptr && seed->layer > 0)) {
        seeds = {first.seed};
    }
    check_distinct(*table, study.layout);
    note_twins(study);
    return study;
}

void refuse_variant(const Variant& variant, const InputError& cause) {
    throw InputError("{}\nFound in the study's variant {:?}.", cause.what(), variant.name);
}

std::optional<Study> read_study(const std::filesystem::path& file,
                                std::span<const std::string> overrides, const Catalog& catalog) {
    return resolve_study(parse_toml_file(file), overrides, catalog);
}

}  // namespace altgrad
