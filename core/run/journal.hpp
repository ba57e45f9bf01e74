// What a run writes as it goes: metrics.jsonl, checkpoints, and at last its model.
#pragma once

#include "base/files.hpp"
#include "run/folder.hpp"
#include "run/progress.hpp"

namespace altgrad {

class Journal {
public:
    Journal(const Job& job, const RunFolder& folder);

    // The checkpoint's state, or the first. Cuts metrics.jsonl back to match.
    RunState open();

    void add(const Epoch& epoch, Progress& progress);

    // `stage` is the last that worked on the state. Both throw as save_model does.
    void save_checkpoint(const RunState& state, const Stage& stage);
    void save_final_model(const RunState& state, const Stage& stage);

private:
    RunState load_checkpoint() const;

    const Job& job_;
    const RunFolder& folder_;
    fs::path metrics_path_;
    Descriptor metrics_{-1};
};

}  // namespace altgrad
