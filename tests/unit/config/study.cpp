// [study]
#include "config/study.hpp"

#include "fixture.hpp"

namespace altgrad::test {
namespace {

Study study(const std::string& lines, const Sets& sets = {}) {
    const Notes unheard;
    return resolve_study(parse(one_stage("bp", "[study]\n" + lines)), sets, catalog()).value();
}

Sets names_in(const Study& made) {
    Sets names;
    for (const Variant& variant : made.layout.variants) {
        names.push_back(variant.name);
    }
    return names;
}

}  // namespace

TEST_CASE("variants are crossed with the product of the varied keys") {
    const Study made = study(R"(
        vary."stage.bp.trainer" = ["bp", "dfa"]
        vary.model.hidden = [[], [8, 4]]
        variant.short = { "stage.1.epochs" = 1 }
        variant.long = {})");
    REQUIRE(made.pipelines.size() == 8);
    CHECK(names_in(made)[0] == "short,trainer=bp,hidden=none");
    CHECK(names_in(made)[7] == "long,trainer=dfa,hidden=8x4");
    const Pipeline& fourth = made.pipelines[3].at(0);
    CHECK(fourth.stages[0].trainer->id == "dfa");
    CHECK(fourth.stages[0].epochs == 1);
    CHECK(fourth.model.hidden == std::vector<std::size_t>{8, 4});
    CHECK(made.layout.seeds == std::vector<std::uint64_t>{1});
}

TEST_CASE("a variant's name is always one folder of its own") {
    const Sets names = names_in(study(R"(vary."data.train" = ["../a/b", "../a_b", "../a b"])"));
    CHECK(std::set(names.begin(), names.end()).size() == 3);
    for (const std::string& name : names) {
        CHECK(name.find('/') == std::string::npos);
    }
}

TEST_CASE("tuning holds out a tenth, and leaves out what makes no difference") {
    const Study made = study(R"(
        vary."stage.1.trainer" = ["bp", "solver"]
        tune."stage.1.optimizer.lr" = [0.1, 1, 0.01])");
    const auto& tuned = made.layout.variants[0].candidates;
    REQUIRE(tuned.size() == 3);
    CHECK(tuned[0].at_edge.empty());
    CHECK(tuned[1].at_edge == Sets{"stage.1.optimizer.lr"});
    CHECK(tuned[2].at_edge.size() == 1);
    CHECK(!made.layout.variants[1].is_tuned());
    CHECK(made.layout.variants[1].candidates[0].tuned.empty());
    CHECK(made.pipelines[1][0].data.validation == 0.1);
    CHECK(study("tune.stage.1.batch = [1, 2]", {"data.validation=0.3"})
              .pipelines[0][0]
              .data.validation == 0.3);
}

TEST_CASE("an override wins over a variant, and narrows what is varied") {
    const std::string lines = R"(
        seeds = [1, 2]
        vary."stage.bp.trainer" = ["bp", "dfa"]
        variant.a = { "stage.1.epochs" = 7 }
        variant.b = {})";
    const Study made = study(
        lines, {"stage.1.trainer=dfa", "stage.1.epochs=2", "seed=5", "study.variant.b=false"});
    CHECK(names_in(made) == Sets{"a,trainer=dfa"});
    CHECK(made.pipelines[0][0].stages[0].epochs == 2);
    CHECK(made.layout.seeds == std::vector<std::uint64_t>{5});
    CHECK(names_in(study(lines, {"study.vary.stage.1.trainer=[solver]"})) ==
          Sets{"a,trainer=solver", "b,trainer=solver"});
}

TEST_CASE("each fault in a study is refused with its cause") {
    std::string values = "[1";
    for (int value = 2; value <= 200; ++value) {
        values += ", " + std::to_string(value);
    }
    const std::vector<std::array<std::string, 2>> cases = {
        {"seed = [1]", "did you mean \"seeds\"?"},
        {"seeds = []", "at least 1"},
        {"seeds = [1, 1]", "listed twice"},
        {"vary.seed = [1, 2]", "seeds = [1, 2, 3]"},
        {"vary.stage.1.epochs = 3", "a list of the values"},
        {"vary.stage.1.epochs = [3, 3]", "3 is listed twice"},
        {"vary.stage.1.epochs = [3, 0]", "mine.toml:6:27"},
        {"vary.'stage.1.epoch' = [3]", "did you mean \"epochs\"?"},
        {"vary.'stage.2.epochs' = [3]", "there is no stage"},
        {"vary.stage.1.batch = [1]\ntune.stage.bp.batch = [2]", "both varied and tuned"},
        {"vary.stage.1.batch = [1]\nvariant.big.stage.bp.batch = 9", "set by variant \"big\""},
        {"tune.stage.1.optimizer.lr = [1]\nvariant.slow = { 'stage.1.optimizer' = { lr = 0.1 } }",
         "tuned and set by variant \"slow\""},
        {"vary.stage.1.optimizer.kind = ['adam']\nvariant.s.stage.1.optimizer = 'sgd'",
         "stage.1.optimizer.kind is both"},
        {"vary.stage.1.optimizer = [{ lr = 1 }]\nvariant.s.stage.1.optimizer.lr = 2",
         "stage.1.optimizer.lr is both"},
        {"tune.data.split_seed = [1, 2]", "decides what is scored"},
        {"variant.late = { 'stage.1.trainer' = 'x' }", "variant \"late\""},
        {"variant.'../up' = {}", "no / or control"},
        {"vary.stage.1.batch = " + values + "]\nvary.stage.1.epochs = " + values + "]",
         "40000 variants"},
    };
    for (const auto& fault : cases) {
        CHECK_THAT(refusal_of([&] { study(fault[0]); }), ContainsSubstring(fault[1]));
    }
}

}  // namespace altgrad::test
