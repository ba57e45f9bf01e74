#include "run/study/worker.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <tuple>

#include "config/read.hpp"
#include "run/json.hpp"
#include "run/run.hpp"
#include "run/stop.hpp"

namespace altgrad {

static void fields(Fields& field, Order& order) {
    field("pipeline", order.pipeline);
    field("data_position", order.data_position);
    field("folder", order.folder);
    field("on_change", order.on_change);
    field("twin", order.twin);
}

namespace {

// A worker's descriptors, after its order on 0 and its output on 1 and 2.
constexpr int data_descriptor = 3;
constexpr int report_descriptor = 4;

constexpr int failed_status = 1;
constexpr int diverged_status = 3;

void report_fraction(double fraction) {
    std::ignore = ::pwrite(report_descriptor, &fraction, sizeof fraction, 0);
}

int report_error(std::string_view text, int status) {
    std::ignore = ::pwrite(report_descriptor, text.data(), text.size(), sizeof(double));
    return status;
}

// The result last, as in a run.
void copy_run(const fs::path& from, const fs::path& to) {
    for (const std::string_view name : {run_files::identity, run_files::metrics, run_files::model,
                                        run_files::predictions, run_files::result}) {
        if (fs::exists(from / name)) {
            write_file(to / name, read_file(from / name));
        }
    }
}

void carry_out(const Job& job, const Destination& destination, const fs::path& twin) {
    if (!twin.empty()) {
        if (const RunFolder folder(job, destination); folder.plan() == Plan::start) {
            copy_run(twin, folder.path());
            return;
        }
    }
    const auto stages = static_cast<double>(enabled_stages(job.pipeline).size());
    double stages_done = 0;
    const StopGuard guard("");
    run_job(
        job, destination,
        {.activity =
             [&](const Activity& now) { report_fraction((stages_done + now.fraction) / stages); },
         .stage = [&](const StageResult&) { ++stages_done; }});
}

// Another shard may be at work on a trial that this one needs too.
void carry_out_in_turn(const Order& order, const Job& job) {
    const Destination destination{.folder = order.folder, .on_change = order.on_change};
    while (plan_for(job, destination) != Plan::finished) {
        try {
            carry_out(job, destination, order.twin);
            return;
        } catch (const FolderBusy&) {
            wait_for_lock(destination.folder / run_files::lock);
        }
    }
}

}  // namespace

Worker::Worker(std::span<const std::string> command, const Order& order, const SharedData& data) {
    // MessagePack, since a path need not be UTF-8.
    std::string packed;
    Json::to_msgpack({{"order", order}, {"parent", ::getpid()}}, packed);
    const Descriptor input = memory_file();
    write_all(input, packed, "a worker's order");
    process_.emplace(command, std::array{input.number(), output_.number(), output_.number(),
                                         data.descriptor(), report_.number()});
}

double Worker::fraction() const {
    double fraction = 0;
    std::ignore = ::pread(report_.number(), &fraction, sizeof fraction, 0);
    return fraction;
}

std::optional<Failure> Worker::failure() {
    const int status = process_->status().value();
    if (status == 0) {
        return std::nullopt;
    }
    if (const std::string report = contents_of(report_.number()); report.size() > sizeof(double)) {
        return Failure{report.substr(sizeof(double)), WEXITSTATUS(status) == diverged_status};
    }
    std::string reason = WIFSIGNALED(status)
                             ? fmt::format("ended by signal {} ({})", WTERMSIG(status),
                                           ::strsignal(WTERMSIG(status)))
                             : fmt::format("ended with status {}", WEXITSTATUS(status));
    std::string said = output();
    said.erase(said.find_last_not_of('\n') + 1);
    return Failure{said.empty() ? reason
                                : fmt::format("{}: {}", reason, said.substr(said.rfind('\n') + 1))};
}

std::string Worker::output() const {
    return contents_of(output_.number());
}

int work_on_order(const Catalog& catalog) {
    const Json input = Json::from_msgpack(contents_of(STDIN_FILENO));
    ::prctl(PR_SET_NAME, "altgrad");  // in place of "exe", the link that it was started by
    // A study that is killed leaves no worker behind to hold a run's lock.
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (input.at("parent") != ::getppid()) {
        return failed_status;
    }
    try {
        const auto order = input.at("order").get<Order>();
        const auto load = [&](const DataSettings&, const Schema*) {
            return map_dataset(data_descriptor, order.data_position);
        };
        carry_out_in_turn(order, prepare_job(from_toml(order.pipeline, catalog), load));
        return 0;
    } catch (const NotFinite& error) {
        return report_error(error.what(), diverged_status);
    } catch (const std::exception& error) {
        return report_error(error.what(), failed_status);
    }
}

}  // namespace altgrad
