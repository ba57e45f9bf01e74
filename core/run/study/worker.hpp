// One run of a study, in a process of its own, so that a crash takes no other run with it.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "plugin/catalog.hpp"
#include "run/folder.hpp"
#include "run/study/process.hpp"
#include "run/study/records.hpp"
#include "run/study/shared_data.hpp"

namespace altgrad {

struct Order {
    std::string pipeline;           // as TOML
    std::size_t data_position = 0;  // in the shared data
    std::string folder;
    OnChange on_change = OnChange::refuse;
    std::string twin;  // the folder of a finished run that is this very one, if there is one
};

// The study's side of a worker.
class Worker {
public:
    // `command` makes this program call work_on_order.
    Worker(std::span<const std::string> command, const Order& order, const SharedData& data);

    bool has_ended() { return process_->status().has_value(); }
    void ask_to_stop() { process_->ask_to_stop(); }
    double fraction() const;

    // Once it has ended: why it did not finish, and all that it or its plugins printed.
    std::optional<Failure> failure();
    std::string output() const;

private:
    Descriptor output_ = memory_file();
    Descriptor report_ = memory_file();  // the fraction done as a double, then any error's text
    std::optional<Process> process_;
};

// The worker's side. Returns its exit status.
int work_on_order(const Catalog& catalog);

}  // namespace altgrad
