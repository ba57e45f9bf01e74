// What a pipeline file means, and what is refused.
#include <cstdlib>

#include "config/architecture.hpp"
#include "fixture.hpp"

namespace altgrad::test {

TEST_CASE("keys that are left out take their defaults") {
    const Pipeline pipeline = read(one_stage("dfa"));
    CHECK(pipeline.name == "mine");
    CHECK(pipeline.seed == 1);
    CHECK(pipeline.data.scale == Scale::symmetric);
    const Stage& stage = pipeline.stages.at(0);
    CHECK(stage.name == "dfa");
    CHECK(stage.epochs == 10);
    CHECK(stage.optimizer.kind == OptimizerKind::adam);
    CHECK(stage.options == OptionValues{{"gain", 1.0}});
    CHECK(read(one_stage("bp", "optimizer = \"adamw\"")).stages[0].optimizer.weight_decay == 0.01);
}

TEST_CASE("own files are standardized, and found beside the pipeline") {
    const auto data =
        read("data = { train = 'my data/a.csv', label = 'y' }\n[[stage]]\ntrainer = 'bp'").data;
    CHECK(data.scale == Scale::standard);
    CHECK(data.train == "/project/my data/a.csv");
    CHECK(data.label == std::vector<std::string>{"y"});
}

TEST_CASE("an error shows its line and the nearest name") {
    CHECK(refusal(one_stage("dfa", "options = { gian = 0.5 }")) ==
          "mine.toml:5:13: error: unknown option \"gian\" for trainer \"dfa\" in stage 1\n"
          "    5 | options = { gian = 0.5 }\n"
          "      |             ^~~~ did you mean \"gain\"?\n"
          "`altgrad trainers dfa` lists its options.");
}

TEST_CASE("each fault in a stage is refused with its cause") {
    const std::vector<std::array<std::string, 3>> cases = {
        {"bp", "epoch = 3", "did you mean \"epochs\"?"},
        {"bp", "lr = 0.1", "it belongs inside \"optimizer\""},
        {"bp", "epochs = \"3\"", "leave out the quotes"},
        {"bp", "epochs = 2.5", "not 2.5"},
        {"bp", "batch = 0", "mine.toml:5:9"},
        {"bp", "dropout = 1", "\"dropout\" takes"},
        {"bp", "optimizer.lr = nan", "not nan"},
        {"bp", "optimizer.lr = inf", "not inf"},
        {"bp", "optimizer = 3", "takes a table"},
        {"bp", "optimizer = { kind = \"adma\" }", "did you mean \"adam\"?"},
        {"bp", "optimizer = { momentum = 0.9 }", "\"adam\" has no use for \"momentum\""},
        {"bp", "optimizer = { betas = [0.9] }", "a list of 2, not of 1"},
        {"bp", "schedule = \"step\"", "needs its epochs"},
        {"bp", "patience = 3", "needs a validation split"},
        {"bp", "name = \"2\"", "can't be a number"},
        {"bp", "enabled = false", "no stage is enabled"},
        {"bp", "[model]\nhidden = 100", "put it in [brackets]"},
        {"bp", "[model]\nhidden = [100, -1]", "mine.toml:6:16"},
        {"bp", "[model]\ninit = \"uniform\"", "needs a value"},
        {"bp", "[model]\ninit = { uniform = [1, 0] }", "below the second"},
        {"bp", "[model]\ninit = { normal = 1, uniform = [0, 1] }", "takes one of"},
        {"bp", "[model]\ntargets = [0, 1]", "other than \"linear\""},
        {"bp", "[!]", "not valid TOML"},
        {"bp", "name = été", "not valid TOML"},
        {"bp", "[modle]", "did you mean \"model\"?"},
        {"solver", "epochs = 3", "trainer \"solver\" has no use for \"epochs\""},
        {"stepper", "dropout = 0.1", "no use for \"dropout\""},
        {"own-way", "[[stage]]\ntrainer = \"bp\"", "can't follow \"own-way\""},
        {"dfaa", "", "unknown trainer \"dfaa\" in stage 1"},
    };
    for (const auto& [trainer, lines, cause] : cases) {
        CHECK_THAT(refusal(one_stage(trainer, lines)), ContainsSubstring(cause));
    }
}

TEST_CASE("a pipeline needs its data and a stage") {
    CHECK_THAT(refusal(""), ContainsSubstring("names no data"));
    CHECK_THAT(refusal("data.sorce = 'digits'"), ContainsSubstring("did you mean \"source\"?"));
    CHECK_THAT(refusal("data = { source = 'digits', train = 'a' }"), ContainsSubstring("not both"));
    CHECK_THAT(refusal("data.source = 'digits'"), ContainsSubstring("has no stage"));
    CHECK_THAT(refusal("data.source = 'digits'\n[stage]"), ContainsSubstring("double brackets"));
}

TEST_CASE("a trainer's optimizer applies where the file gives none") {
    const auto optimizer = [](const std::string& line) {
        return read(one_stage("stepper", line)).stages[0].optimizer;
    };
    CHECK(optimizer("").lr == 0.25);
    CHECK(optimizer("optimizer.lr = 2").momentum == 0.5);
    CHECK(optimizer("optimizer.lr = 2").lr == 2);
    CHECK(optimizer("optimizer = 'sgd'").lr == 0.25);
    CHECK(optimizer("optimizer = 'sgd'").momentum == 0);
    CHECK(optimizer("optimizer = 'adam'").lr == 1e-3);
}

TEST_CASE("a file as people save or type it means the same") {
    const std::string clean =
        to_toml(read(one_stage("solver", "options = { order = \"sweep\", passes = 10 }")));
    CHECK(clean ==
          to_toml(read(
              "\xEF\xBB\xBF[data]\r\nsource = 'Digits'\r\n\r\n[[stage]]\r\n\ttrainer = 'Solver'\r\n"
              "options = { order = 'SWEEP', passes = 1e1 }\r\n")));
    CHECK_THAT(refusal(std::string("\xFF\xFE[\0d\0", 6)), ContainsSubstring("UTF-16"));
    CHECK_THAT(refusal("name = \"caf\xE9 noir\"\n"), ContainsSubstring("Save the file as UTF-8"));
    CHECK_THAT(refusal("seed = 1\rname = 'a'"), ContainsSubstring("line ends"));
    CHECK_THAT(refusal("seed\u00a0= 1"), ContainsSubstring("no-break space"));
    CHECK_THAT(refusal("name = “a”"), ContainsSubstring("curly"));
}

TEST_CASE("a path typed on Windows is understood or explained") {
    const auto with = [](const std::string& path) {
        return "data.train = " + path + "\n[[stage]]\ntrainer = 'bp'";
    };
    CHECK(read(with(R"('sets\train.csv')")).data.train == "/project/sets/train.csv");
    CHECK_THAT(refusal(with(R"("sets\train.csv")")), ContainsSubstring("read as an escape"));
    CHECK_THAT(refusal(with(R"("sets\iris.csv")")), ContainsSubstring("Write paths with /"));
    CHECK_THAT(refusal(with(R"('C:\sets\a.csv')")), ContainsSubstring("Windows drive"));
    ::setenv("HOME", "/nobody", 1);
    CHECK(read(with("'~/a.csv'")).data.train == "/nobody/a.csv");
}

TEST_CASE("the output and its targets follow the task") {
    Schema schema{.outputs = {"a", "b"}};
    schema.input_scaling.offset.resize(5);
    ModelSettings model{.hidden = {7}};
    CHECK(architecture_for(model, schema) == Architecture{.widths = {5, 7, 2}});
    model.output = Output::linear;
    CHECK(architecture_for(model, schema).targets == std::array{-1.0F, 1.0F});

    schema.task = Task::regression;
    CHECK(architecture_for({}, schema).output == Output::linear);
    model.output = Output::softmax;
    CHECK_THROWS_AS(architecture_for(model, schema), InputError);
}

}  // namespace altgrad::test
