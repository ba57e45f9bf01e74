#include "plugin/descriptors.hpp"

#include <cmath>
#include <cstddef>
#include <span>

#include "plugin/abi.hpp"

namespace altgrad {
namespace {

constexpr std::size_t most_entries = 1024;  // a count above this is an uninitialized one

template <class T>
std::span<const T* const> read_list(const T* const* entries, std::size_t count, const char* name) {
    if (count > most_entries || (count > 0 && entries == nullptr)) {
        throw InputError("its list of {} is NULL or has the wrong count ({})", name, count);
    }
    return {entries, count};
}

// Names go into TOML keys, folder names and tables as they are.
std::string read_name(const char* name, const char* what, std::string_view punctuation) {
    const std::string text = name != nullptr ? name : "";
    const auto is_plain = [&](char letter) {
        return (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9') ||
               punctuation.find(letter) != std::string_view::npos;
    };
    if (text.empty() || text.size() > 64 || !std::ranges::all_of(text, is_plain)) {
        throw InputError("the {} {:?} must be 1 to 64 lower-case letters, digits or \"{}\"", what,
                         text, punctuation);
    }
    return text;
}

std::string read_line(const char* line) {
    std::string text = line != nullptr ? line : "";
    std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' '; }, ' ');
    return text;
}

OptionValue read_default(const ag_option& option) {
    const ag_value value = option.default_value;
    switch (option.type) {
        case AG_OPTION_BOOL:
            return value.number != 0;
        case AG_OPTION_INT:
            if (std::trunc(value.number) != value.number || std::abs(value.number) > 0x1p53) {
                throw InputError("option \"{}\" is an int, and its default is {}", option.name,
                                 value.number);
            }
            return static_cast<std::int64_t>(value.number);
        case AG_OPTION_REAL:
            return value.number;
        case AG_OPTION_TEXT:
            return std::string(value.text != nullptr ? value.text : "");
        default:
            throw InputError("option \"{}\" has the unknown type {}", option.name, option.type);
    }
}

Option read_option(const ag_option* foreign) {
    const ag_option given = read_struct(foreign, offsetof(ag_option, min), "ag_option");
    Option option{read_name(given.name, "option name", "_"), read_line(given.help),
                  read_default(given)};
    if ((given.bounds & AG_HAS_MIN) != 0) {
        option.min = {given.min, (given.bounds & AG_EXCLUDES_MIN) != 0};
    }
    if ((given.bounds & AG_HAS_MAX) != 0) {
        option.max = {given.max, (given.bounds & AG_EXCLUDES_MAX) != 0};
    }
    for (const char* const* choice = given.choices; choice != nullptr && *choice != nullptr;
         ++choice) {
        option.choices.emplace_back(*choice);
    }
    if (!option.accepts(option.default_value)) {
        throw InputError("the default of option \"{}\" is not {}", option.name,
                         option.expectation());
    }
    return option;
}

void check_calls(const ag_trainer& calls) {
    if (calls.level > AG_LEVEL_SOLVER) {
        throw InputError("it has the unknown level {}", calls.level);
    }
    const std::array<std::pair<bool, const char*>, 5> missing{{
        {calls.create == nullptr, "create"},
        {calls.destroy == nullptr, "destroy"},
        {calls.level == AG_LEVEL_SIGNAL && calls.signal == nullptr, "signal"},
        {calls.level == AG_LEVEL_STEP && calls.step == nullptr, "step"},
        {calls.level == AG_LEVEL_SOLVER && calls.solve == nullptr, "solve"},
    }};
    for (const auto& [is_missing, name] : missing) {
        if (is_missing) {
            throw InputError("it has no `{}` function, which its level needs", name);
        }
    }
}

void read_abilities(Trainer& trainer) {
    const ag_trainer& calls = trainer.calls;
    check_calls(calls);
    trainer.level = static_cast<Level>(calls.level);
    for (const ag_option* foreign : read_list(calls.options, calls.option_count, "options")) {
        Option option = read_option(foreign);
        if (std::ranges::count(trainer.options, option.name, &Option::name) > 0) {
            throw InputError("it declares option \"{}\" twice", option.name);
        }
        trainer.options.push_back(std::move(option));
    }
    if (calls.optimizer != nullptr) {
        trainer.optimizer = optimizer_from_abi(calls.optimizer);
    }
    if (const void* table =
            calls.extension != nullptr ? calls.extension(AG_EXTENSION_PREDICT) : nullptr) {
        trainer.predictor =
            read_struct(static_cast<const ag_predictor*>(table),
                        offsetof(ag_predictor, predict) + sizeof(void*), "ag_predictor");
    }
}

Trainer read_trainer(const ag_trainer* foreign, const Library& library) {
    const ag_trainer calls = read_struct(foreign, offsetof(ag_trainer, step), "ag_trainer");
    Trainer trainer{.id = read_name(calls.id, "trainer id", "-_"),
                    .summary = read_line(calls.summary),
                    .library = library,
                    .calls = calls};
    try {
        read_abilities(trainer);
    } catch (const InputError& error) {
        throw InputError("trainer \"{}\": {}", trainer.id, error.what());
    }
    return trainer;
}

}  // namespace

std::vector<Trainer> read_descriptors(const ag_plugin* foreign,
                                      const std::filesystem::path& library) {
    const ag_plugin plugin = read_struct(
        foreign, offsetof(ag_plugin, trainer_count) + sizeof(std::uint32_t), "ag_plugin");
    if (plugin.version_major != AG_VERSION_MAJOR || plugin.needs_minor > AG_VERSION_MINOR) {
        throw InputError("it needs plugin interface {}.{}, and this altgrad has {}.{}",
                         plugin.version_major, plugin.needs_minor, AG_VERSION_MAJOR,
                         AG_VERSION_MINOR);
    }
    std::vector<Trainer> trainers;
    for (const ag_trainer* declared :
         read_list(plugin.trainers, plugin.trainer_count, "trainers")) {
        Trainer trainer = read_trainer(declared, {library, read_line(plugin.version)});
        if (std::ranges::count(trainers, trainer.id, &Trainer::id) > 0) {
            throw InputError("it declares trainer \"{}\" twice", trainer.id);
        }
        trainers.push_back(std::move(trainer));
    }
    if (trainers.empty()) {
        throw InputError("it declares no trainer");
    }
    return trainers;
}

}  // namespace altgrad
