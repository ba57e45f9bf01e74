// One run, from its first stage or its last checkpoint to result.json.
#pragma once

#include "run/folder.hpp"
#include "run/job.hpp"
#include "run/observer.hpp"
#include "run/result.hpp"

namespace altgrad {

// A finished run's result is read back. Throws InputError as plan_for does, FolderBusy, RunError
// (NotFinite if it diverged), or Interrupted once it has saved after stop_requested().
RunResult run_job(const Job& job, const Destination& destination, const Observer& observer = {});

}  // namespace altgrad
