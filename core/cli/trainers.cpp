// altgrad trainers [ID]
#include <fmt/ranges.h>

#include <memory>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/table.hpp"
#include "run/json.hpp"

namespace altgrad {
namespace {

Json default_of(const Option& option) {
    return std::visit([](const auto& value) { return Json(value); }, option.default_value);
}

Json trainer_json(const Trainer& trainer) {
    Json json = {{"id", trainer.id},
                 {"summary", trainer.summary},
                 {"level", name_of(trainer.level)},
                 {"library", trainer.library.path.string()},
                 {"version", trainer.library.version},
                 {"predicts", trainer.predicts()},
                 {"options", Json::array()}};
    for (const Option& option : trainer.options) {
        json["options"].push_back({{"name", option.name},
                                   {"default", default_of(option)},
                                   {"takes", option.expectation()},
                                   {"help", option.help}});
    }
    if (trainer.optimizer) {
        json["optimizer"] = {{"kind", name_of(trainer.optimizer->kind)},
                             {"lr", trainer.optimizer->lr}};
    }
    return json;
}

Json catalog_json(const Catalog& catalog) {
    Json json = {
        {"trainers", Json::array()}, {"refused", Json::array()}, {"folders", Json::array()}};
    for (const Trainer& trainer : catalog.trainers) {
        json["trainers"].push_back(trainer_json(trainer));
    }
    for (const RefusedLibrary& library : catalog.refused) {
        json["refused"].push_back({{"library", library.path.string()}, {"reason", library.reason}});
    }
    for (const auto& folder : catalog.folders) {
        json["folders"].push_back(folder.string());
    }
    return json;
}

void print_line(std::string_view line) {
    fmt::print("{}\n", printable(line));
}

void print_trainer(const Trainer& trainer) {
    print_line(fmt::format("{}: {}", trainer.id, trainer.summary));
    print_line(fmt::format("  level      {}", name_of(trainer.level)));
    print_line(fmt::format("  library    {} (version {})", trainer.library.path.string(),
                           trainer.library.version));
    if (trainer.optimizer) {
        print_line(fmt::format("  optimizer  {} at {:g}, unless the stage names another",
                               name_of(trainer.optimizer->kind), trainer.optimizer->lr));
    }
    if (trainer.predicts()) {
        print_line("  Its models predict through this plugin, and no other trainer can follow it.");
    }
    print_line(trainer.options.empty() ? "\nIt has no options."
                                       : "\nOptions, with their defaults:");
    for (const Option& option : trainer.options) {
        print_line(fmt::format("  {} = {}  ({})\n      {}", option.name,
                               json_text(default_of(option)), option.expectation(), option.help));
    }
}

void print_catalog(const Catalog& catalog) {
    std::vector<Row> rows{{"trainer", "level", "library", "summary"}};
    for (const Trainer& trainer : catalog.trainers) {
        rows.push_back({trainer.id, std::string(name_of(trainer.level)),
                        trainer.library.path.filename().string(), trainer.summary});
        std::vector<std::string> names;
        names.reserve(trainer.options.size());
        for (const Option& option : trainer.options) {
            names.push_back(option.name);
        }
        if (!names.empty()) {
            rows.push_back({"", "", "", fmt::format("  options: {}", fmt::join(names, ", "))});
        }
    }
    print_table(rows, "<<<<");
    for (const RefusedLibrary& library : catalog.refused) {
        print_line(fmt::format("\nRefused {}: {}", library.path.string(), library.reason));
    }
    print_line("\nFolders searched:");
    for (const auto& folder : catalog.folders) {
        print_line("  " + folder.string());
    }
    print_line("\n`altgrad trainers ID` explains a trainer's options.");
}

int list_trainers(Context& context, const std::string& id) {
    const Catalog& catalog = context.catalog();
    const Trainer* trainer = catalog.find(id);
    if (!id.empty() && trainer == nullptr) {
        throw InputError("unknown trainer \"{}\"\n{}", id, catalog.explain_missing(id));
    }
    if (context.json) {
        fmt::print(
            "{}\n",
            json_text(trainer != nullptr ? trainer_json(*trainer) : catalog_json(catalog), 2));
    } else if (trainer != nullptr) {
        print_trainer(*trainer);
    } else {
        print_catalog(catalog);
    }
    return 0;
}

}  // namespace

void add_trainers_command(const Command& program) {
    const auto id = std::make_shared<std::string>();
    const Command command =
        program.subcommand("trainers", "List the trainers that are loaded, or explain one");
    command.optional_argument("ID", id.get(), "A trainer whose options to show");
    command.action([id](Context& context) { return list_trainers(context, *id); });
}

}  // namespace altgrad
