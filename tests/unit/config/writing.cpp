// Settings written back as TOML.
#include <bit>
#include <random>

#include "fixture.hpp"

namespace altgrad::test {

TEST_CASE("every key is written as it was read") {
    const std::string file = R"(name = "naïve \"run\""
seed = 9223372036854775807
checkpoint_seconds = 0.5

[data]
train = "/sets/a b.csv"
test = "/sets/c.csv"
label = ["y", "z"]
features = ["x"]
task = "regression"
scale = "unit"
validation = 0.25
split_seed = 4

[model]
hidden = []
activation = "relu"
output = "linear"
bias = false
init = { uniform = [-1.0, 2.0] }
targets = [0.0, 1.0]

[compute]
precision = "bf16"
threads = 3

[[stage]]
name = "first"
trainer = "solver"
enabled = false
options = { passes = 2, order = "sweep" }

[[stage]]
name = "bp"
trainer = "bp"
enabled = true
epochs = 7
batch = 1
shuffle = false
reduction = "sum"
optimizer = { kind = "rmsprop", lr = 1e-05, weight_decay = 0.1, momentum = 0.2, alpha = 0.3, eps = 0.4 }
schedule = { kind = "step", at = [2, 4], factor = 0.5 }
dropout = 0.1
patience = 2
)";
    CHECK(to_toml(read(file)) == file);
    const auto flat = flat_settings(read(file));
    CHECK(flat.at("stage.2.optimizer.lr") == "1e-05");
    CHECK(flat.at("data.label") == R"(["y", "z"])");
}

TEST_CASE("any number reads back with the same bits") {
    std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed): a test must repeat
    Pipeline pipeline = read(one_stage("dfa", "schedule = 'cosine'"));
    for (int trial = 0; trial < 200; ++trial) {
        // Positive and finite, of any size that is not denormal.
        const auto number = std::bit_cast<double>((random() % (std::uint64_t{2045} << 52)) +
                                                  (std::uint64_t{1} << 52));
        const auto whole = static_cast<double>((random() >> (trial % 64)) + 1);
        pipeline.stages[0].optimizer.lr = number;
        pipeline.stages[0].options["gain"] = whole;
        const Stage stage = read(to_toml(pipeline)).stages[0];
        REQUIRE(stage.optimizer.lr == number);
        REQUIRE(std::get<double>(stage.options.at("gain")) == whole);
    }
}

}  // namespace altgrad::test
