// A whole run in this process: its records, and carrying on from wherever it was cut short.
#include "run/run.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "compute/kernels.hpp"
#include "config/read.hpp"
#include "support/temporary_folder.hpp"

using namespace altgrad;

namespace {

constexpr std::string_view pipeline = R"(
checkpoint_seconds = 0
data = { source = "digits", validation = 0.2 }
model = { hidden = [9, 5] }
compute = { threads = 1 }
stage = [{ trainer = "fa", epochs = 2, batch = 700 },
         { trainer = "dfa", epochs = 6, batch = 700, patience = 2, optimizer.lr = 0.5 }]
)";

Job job_in(const test::TemporaryFolder& folder, std::string_view text = pipeline) {
    static const Catalog catalog = load_catalog({ALTGRAD_PLUGIN_DIR});
    write_file(folder / "pipeline.toml", text);
    return prepare_job(read_pipeline(folder / "pipeline.toml", {}, catalog));
}

}  // namespace

TEST_CASE("a run's records read back as they were made") {
    const test::TemporaryFolder folder;
    std::string lines;
    const RunResult result =
        run_job(job_in(folder), {folder / "run"},
                {.epoch = [&](const Epoch& epoch) { lines += to_json_line(epoch); }});

    const RunResult read = read_result(folder / "run").value();
    CHECK(to_json_text(read) == to_json_text(result));
    CHECK(read.figures().test.confusion.size() == 10);
    std::string read_lines;
    for (const Epoch& epoch : read_epochs(folder / "run")) {
        read_lines += to_json_line(epoch);
    }
    CHECK(read_lines == lines);
}

TEST_CASE("a run that is cut short after any epoch ends with the same bits") {
    const test::TemporaryFolder folder;
    const Job job = job_in(folder);
    const RunResult whole = run_job(job, {folder / "whole"});

    const int last = GENERATE(1, 2, 3, 5);
    const auto cut = [count = 0, last](const Epoch& /*epoch*/) mutable {
        if (++count == last) {
            throw Interrupted("cut");
        }
    };
    REQUIRE_THROWS_AS(run_job(job, {folder / "cut"}, {.epoch = cut}), Interrupted);
    REQUIRE(plan_for(job, {folder / "cut"}) == Plan::carry_on);
    CHECK_FALSE(read_result(folder / "cut"));

    CHECK(run_job(job, {folder / "cut"}).figures().test.loss == whole.figures().test.loss);
    CHECK(read_file(folder / "cut" / run_files::model) ==
          read_file(folder / "whole" / run_files::model));
    CHECK(read_epochs(folder / "cut").size() == read_epochs(folder / "whole").size());
}

TEST_CASE("clearing a run leaves the user's files, and waits for no lock") {
    const test::TemporaryFolder folder;
    const Job job = job_in(folder);
    {
        const RunFolder held(job, {folder / "run"});
        CHECK_THROWS_AS(clear_run(folder / "run"), FolderBusy);
    }
    write_file(folder / "run/notes.txt", "mine");
    clear_run(folder / "run");
    CHECK_FALSE(fs::exists(folder / "run" / run_files::config));

    write_file(folder / "run" / run_files::config, "mine too");
    clear_run(folder / "run");
    CHECK(read_file(folder / "run" / run_files::config) == "mine too");
    CHECK(read_file(folder / "run/notes.txt") == "mine");
}

TEST_CASE("under bf16 a solver stays in f32, and the next stage does not") {
    const test::TemporaryFolder folder;
    const Job job = job_in(folder, R"(
        data = { source = "digits" }
        model = { hidden = [40, 5, 40] }
        stage = [{ trainer = "rsra-lsra" }, { trainer = "bp", epochs = 1 }])");
    const RunResult exact = run_job(job, {folder / "f32"});
    use_precision(Precision::bf16);
    const RunResult rounded = run_job(job, {folder / "bf16"});
    use_precision(Precision::f32);
    CHECK(rounded.stages[0].figures.test.loss == exact.stages[0].figures.test.loss);
    CHECK(rounded.stages[1].figures.test.loss != exact.stages[1].figures.test.loss);
}
