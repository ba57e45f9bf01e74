#include "config/stages.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "config/choice.hpp"
#include "config/keys.hpp"

namespace altgrad {
namespace {

constexpr std::size_t max_stages = 1000;
constexpr std::size_t max_name_bytes = 200;

const Trainer& read_trainer(const Node& table, std::size_t number, const Catalog& catalog) {
    const Node* entry = table.find("trainer");
    if (entry == nullptr) {
        const auto slip = std::ranges::find_if(table.children, [](const Node& other) {
            return !suggestion(other.key, {"trainer"}).empty();
        });
        (slip == table.children.end() ? table.place : slip->key_place)
            .refuse(fmt::format("stage {} has no \"trainer\"", number), "write trainer = \"ID\"",
                    "`altgrad trainers` lists the ids.");
    }
    auto id = std::get<std::string>(read_scalar(*entry, {.name = "trainer", .default_value = ""}));
    std::string lower = id;
    std::ranges::transform(id, lower.begin(), [](unsigned char c) { return std::tolower(c); });
    const Trainer* trainer = catalog.find(lower);
    if (trainer == nullptr) {
        entry->place.refuse(fmt::format("unknown trainer {:?} in stage {}", id, number), {},
                            catalog.explain_missing(id));
    }
    return *trainer;
}

bool has_option(const Trainer& trainer, const std::string& name) {
    return std::ranges::count(trainer.options, name, &Option::name) > 0;
}

// A swapped-in trainer skips other trainers' options, but a slip of the pen is still refused.
void read_options(const Node& table, Stage& stage, const Catalog& catalog,
                  const TableRules& rules) {
    require_table(table, "options");
    std::vector<std::string> names;
    std::ranges::transform(stage.trainer->options, std::back_inserter(names), &Option::name);
    for (const Node& entry : table.children) {
        const auto option = std::ranges::find(stage.trainer->options, entry.key, &Option::name);
        if (option != stage.trainer->options.end()) {
            stage.options[entry.key] = read_scalar(entry, *option);
            continue;
        }
        const std::string hint = suggestion(entry.key, names);
        // The file's own trainer may be in a library that is not loaded.
        const bool is_anothers = (entry.layer == 0 && hint.empty()) ||
                                 std::ranges::any_of(catalog.trainers, [&](const Trainer& other) {
                                     return has_option(other, entry.key);
                                 });
        if (rules.skipped == nullptr || !is_anothers) {
            entry.key_place.refuse(
                fmt::format("unknown option {:?} for {} {}", entry.key, rules.chooser, rules.where),
                hint, fmt::format("`altgrad trainers {}` lists its options.", stage.trainer->id));
        }
        rules.skipped->push_back("options." + entry.key);
    }
}

// Naming a kind starts from PyTorch's defaults, so "sgd" is plain SGD under every trainer.
void read_optimizer(const Node& table, Stage& stage) {
    OptimizerSettings& optimizer = stage.optimizer;
    const Node* kind = read_first(table, optimizer_keys(optimizer), "kind");
    if (kind != nullptr) {
        optimizer = OptimizerSettings::defaults(optimizer.kind);
        if (const auto& suited = stage.trainer->optimizer;
            suited && suited->kind == optimizer.kind) {
            optimizer.lr = suited->lr;
        }
    }
    read_chosen(table, optimizer_keys(optimizer), kind,
                {.where = fmt::format("in stage {}'s optimizer", stage.number),
                 .chooser = fmt::format("{:?}", name_of(optimizer.kind))});
}

void read_schedule(const Node& table, Stage& stage) {
    Schedule& schedule = stage.schedule;
    const Node* kind = read_first(table, schedule_keys(schedule), "kind");
    read_chosen(table, schedule_keys(schedule), kind,
                {.where = fmt::format("in stage {}'s schedule", stage.number),
                 .chooser = fmt::format("kind = {:?}", name_of(schedule.kind))});
    if (schedule.kind == ScheduleKind::step && schedule.at.empty()) {
        kind->place.refuse("a step schedule needs its epochs", "add at = [60, 90], say");
    }
}

void check_stage_name(const Node& entry, const std::string& name) {
    check_name(name, entry.place);
    if (name.find_first_not_of("0123456789") == std::string::npos) {
        entry.place.refuse("a stage's name can't be a number, since stage.2 is the second stage");
    }
}

Stage read_stage(const Node& table, std::size_t number, const Catalog& catalog) {
    require_table(table, "stage");
    const Trainer& trainer = read_trainer(table, number, catalog);
    Stage stage{.number = number, .name = trainer.id, .trainer = &trainer};
    stage.optimizer = trainer.optimizer.value_or(OptimizerSettings{});
    for (const Option& option : trainer.options) {
        stage.options[option.name] = option.default_value;
    }

    std::vector<std::string> skipped;
    const TableRules rules{.where = fmt::format("in stage {}", number),
                           .chooser = fmt::format("trainer {:?}", trainer.id),
                           .skipped = is_swapped_in(table.find("trainer")) ? &skipped : nullptr};
    read_table(table, stage_keys(stage), rules);
    for (const Node& entry : table.children) {
        if (entry.key == "name") {
            check_stage_name(entry, stage.name);
        } else if (entry.key == "options") {
            read_options(entry, stage, catalog, rules);
        } else if (entry.key == "optimizer" && trainer.level != Level::solver) {
            read_optimizer(entry, stage);
        } else if (entry.key == "schedule" && trainer.level != Level::solver) {
            read_schedule(entry, stage);
        }
    }
    if (stage.enabled) {
        note_skipped(rules);
    }
    return stage;
}

void check_follows(const Stage& stage, const Stage& before, const Node& table) {
    if (before.trainer->predicts() && before.trainer != stage.trainer) {
        table.find("trainer")->place.refuse(
            fmt::format("trainer {:?} in stage {} can't follow {:?}, which predicts in its own way",
                        stage.trainer->id, stage.number, before.trainer->id),
            {},
            fmt::format("Remove the stage, or skip it with --set stage.{}.enabled=false.",
                        stage.number));
    }
}

}  // namespace

void check_name(const std::string& name, const Place& place) {
    require_utf8(name, place);
    const auto is_unfit = [](unsigned char c) { return std::iscntrl(c) != 0 || c == '/'; };
    if (name.empty() || name.size() > max_name_bytes || std::ranges::any_of(name, is_unfit)) {
        place.refuse(
            fmt::format("a name has 1 to {} bytes, and no / or control character", max_name_bytes));
    }
}

std::vector<Stage> read_stages(const Node& file, const DataSettings& data, const Catalog& catalog) {
    const Node* list = file.find("stage");
    if (list == nullptr) {
        file.place.refuse("the pipeline has no stage",
                          "Add [[stage]] and, below it, trainer = \"ID\".");
    }
    if (!list->is_list()) {
        list->key_place.refuse("each stage starts with [[stage]], in double brackets");
    }
    if (list->children.size() > max_stages) {
        list->key_place.refuse(fmt::format("a pipeline has at most {} stages", max_stages));
    }
    std::vector<Stage> stages;
    std::optional<Stage> last_enabled;
    for (const Node& table : list->children) {
        Stage& stage = stages.emplace_back(read_stage(table, stages.size() + 1, catalog));
        if (!data.source && table.find("epochs") == nullptr) {
            stage.epochs.reset();
        }
        if (!stage.enabled) {
            continue;
        }
        if (stage.patience && data.validation == 0) {
            table.find("patience")
                ->key_place.refuse(
                    "\"patience\" needs a validation split: the test set never decides anything",
                    "add validation = 0.1 to [data]");
        }
        if (last_enabled) {
            check_follows(stage, *last_enabled, table);
        }
        last_enabled = stage;
    }
    if (!last_enabled) {
        list->key_place.refuse("no stage is enabled");
    }
    return stages;
}

}  // namespace altgrad
