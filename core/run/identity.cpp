#include "run/identity.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "config/read.hpp"
#include "run/json.hpp"

namespace altgrad {

static void fields(Fields& field, Identity& identity) {
    field("settings", identity.settings);
    field("data", identity.data);
    field("initial_model", identity.initial_model);
    field("libraries", identity.libraries);
}

namespace {

std::string setting(const Identity& identity, const std::string& key) {
    const auto found = identity.settings.find(key);
    return found == identity.settings.end() ? "not set" : found->second;
}

}  // namespace

Identity identity_of(const Job& job) {
    Identity identity{.settings = flat_settings(job.pipeline), .data = job.data.checksum};
    for (const char* key : {"compute.threads", "checkpoint_seconds", "data.dir", "data.train",
                            "data.test", "model.init.from"}) {
        identity.settings.erase(key);
    }
    if (std::ranges::any_of(job.pipeline.data.label, is_label_file)) {
        identity.settings.erase("data.label");
    }
    if (job.initial) {
        identity.initial_model = job.initial->checksum;
    }
    for (const Stage* stage : enabled_stages(job.pipeline)) {
        identity.libraries[stage->trainer->id] = stage->trainer->library.checksum();
    }
    return identity;
}

Changes changes_between(const Identity& before, const Identity& now) {
    Changes changes;
    auto all_settings = before.settings;
    all_settings.insert(now.settings.begin(), now.settings.end());
    for (const auto& [key, value] : all_settings) {
        if (setting(before, key) != setting(now, key)) {
            changes.inputs.push_back(fmt::format("{} was {}, and is now {}", key,
                                                 setting(before, key), setting(now, key)));
        }
    }
    if (before.data != now.data) {
        changes.inputs.emplace_back("the data has changed");
    }
    if (before.initial_model != now.initial_model) {
        changes.inputs.emplace_back("the initial model has changed");
    }
    for (const auto& [trainer, checksum] : now.libraries) {
        const auto old = before.libraries.find(trainer);
        if (old != before.libraries.end() && old->second != checksum) {
            changes.libraries.push_back(
                fmt::format("the library of the trainer \"{}\" has changed", trainer));
        }
    }
    return changes;
}

void write_identity(const fs::path& file, const Identity& identity) {
    Json json = {{"format", format_version}};
    json.update(identity);
    write_file(file, json_text(json, 2) + "\n");
}

Identity read_identity(const fs::path& file) {
    return read_json(file.string(), read_file(file), [](const Json& json) {
        if (const int format = json.at("format"); format != format_version) {
            throw InputError("it is in format {}, and this altgrad reads format {}", format,
                             format_version);
        }
        return json.get<Identity>();
    });
}

}  // namespace altgrad
