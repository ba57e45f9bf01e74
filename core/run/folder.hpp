// A run's folder: whose it is, what is in it, and the one process that may write there.
#pragma once

#include <string_view>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/names.hpp"
#include "run/identity.hpp"

namespace altgrad {

namespace run_files {
inline constexpr std::string_view identity = "altgrad-run.json";  // marks the others as altgrad's
inline constexpr std::string_view lock = ".altgrad-lock";
inline constexpr std::string_view config = "config.toml";
inline constexpr std::string_view metrics = "metrics.jsonl";
inline constexpr std::string_view checkpoint = "checkpoint.safetensors";
inline constexpr std::string_view model = "model.safetensors";
inline constexpr std::string_view predictions = "predictions.safetensors";
inline constexpr std::string_view result = "result.json";
inline constexpr std::string_view report = "report.html";
}  // namespace run_files

// What to do with a folder whose run has another identity. `keep` accepts changed libraries only.
enum class OnChange { refuse, redo, keep };
constexpr auto names_of(OnChange /*unused*/) {
    return Names<3>{"refuse", "redo", "keep"};
}

struct Destination {
    fs::path folder;
    bool force = false;
    OnChange on_change = OnChange::refuse;
};

// Another process is at work in the folder.
struct FolderBusy : InputError {
    using InputError::InputError;
};

enum class Plan { start, carry_on, finished };

// What a run would do there. Writes nothing. Throws InputError naming what has changed, or the
// file that is in the way.
Plan plan_for(const Job& job, const Destination& destination);

// With those above it. False if it was there already. Throws InputError.
bool create_folder(const fs::path& folder);

// Creates runs/NAME-TIMESTAMP, with a number after it if that is taken.
fs::path new_run_folder(std::string_view name);

// The lock of the one process that may write in a run's folder. Throws FolderBusy.
// A study's shards share theirs with each other.
Descriptor lock_folder(const fs::path& folder, bool is_shared = false);

// Removes what altgrad wrote for a run there, bar the lock's empty file. Throws FolderBusy.
void clear_run(const fs::path& folder);

// Holds the folder's lock. Under Plan::start it has been cleared of an earlier run.
class RunFolder {
public:
    RunFolder(const Job& job, const Destination& destination);

    Plan plan() const { return plan_; }
    const Identity& identity() const { return identity_; }
    const fs::path& path() const { return path_; }

private:
    fs::path path_;
    Identity identity_;
    Descriptor lock_{-1};
    Plan plan_ = Plan::start;
};

}  // namespace altgrad
