#include "run/study/records.hpp"

#include <algorithm>

#include "base/checksum.hpp"
#include "run/json.hpp"

namespace altgrad {

void fields(Fields& field, Setting& setting) {
    field("key", setting.key);
    field("value", setting.value);
    field("number", setting.number);
}

static void fields(Fields& field, Fingerprint& fingerprint) {
    field("inputs", fingerprint.inputs);
    field("libraries", fingerprint.libraries);
}

static void fields(Fields& field, Candidate& candidate) {
    field("name", candidate.name);
    field.if_any("tuned", candidate.tuned);
    field.if_any("at_edge", candidate.at_edge);
    field("trainers", candidate.trainers);
    field("fingerprint", candidate.fingerprint);
}

static void fields(Fields& field, Variant& variant) {
    field("name", variant.name);
    field("group", variant.group);
    field("varied", variant.varied);
    field("candidates", variant.candidates);
}

static void fields(Fields& field, StudyLayout& layout) {
    field("name", layout.name);
    field("seeds", layout.seeds);
    field("variants", layout.variants);
    field.if_any("retired", layout.retired);
}

static void fields(Fields& field, Failure& failure) {
    field("reason", failure.reason);
    field("diverged", failure.diverged);
    field("fingerprint", failure.fingerprint);
}

namespace {

// Names become paths, and the folder may be someone else's.
void check_layout(const StudyLayout& layout) {
    const auto check_name = [](const std::string& name) {
        if (name.empty() || name.starts_with('.') || name.find('/') != std::string::npos) {
            throw InputError("{:?} is not a folder's name", name);
        }
    };
    for (const Variant& variant : layout.variants) {
        check_name(variant.name);
        if (variant.candidates.empty() || layout.seeds.empty()) {
            throw InputError("{:?} has no runs", variant.name);
        }
        for (const Candidate& candidate : variant.candidates) {
            check_name(candidate.name);
        }
    }
    for (const fs::path run : layout.retired) {
        std::for_each(run.begin(), run.end(), check_name);
    }
}

}  // namespace

Descriptor lock_study_files(const fs::path& study) {
    return wait_for_lock(study / ".altgrad-summary-lock");
}

fs::path run_folder(const fs::path& study, const Variant& variant, std::uint64_t seed) {
    return study / variant.name / fmt::format("seed-{}", seed);
}

fs::path trial_folder(const fs::path& study, const Variant& variant, const Candidate& candidate) {
    return study / variant.name / "tune" / candidate.name;
}

Fingerprint fingerprint_of(Identity identity) {
    identity.settings.erase("seed");
    const Json inputs = {identity.settings, identity.data, identity.initial_model};
    return {checksum(json_text(inputs)), checksum(json_text(identity.libraries))};
}

void write_layout(const fs::path& study, const StudyLayout& layout) {
    write_file(study / study_files::layout, json_text(layout, 2) + "\n");
}

void write_failure(const fs::path& run, const Failure& failure) {
    write_file(run / study_files::failure, json_text(failure, 2) + "\n");
}

std::optional<StudyLayout> read_layout(const fs::path& study) {
    const fs::path file = study / study_files::layout;
    if (!fs::exists(file)) {
        return std::nullopt;
    }
    return read_json(file.string(), read_file(file), [](const Json& json) {
        auto layout = json.get<StudyLayout>();
        check_layout(layout);
        return layout;
    });
}

std::optional<Failure> read_failure(const fs::path& run) {
    const fs::path file = run / study_files::failure;
    if (!fs::exists(file)) {
        return std::nullopt;
    }
    return read_json(file.string(), read_file(file),
                     [](const Json& json) { return json.get<Failure>(); });
}

}  // namespace altgrad
