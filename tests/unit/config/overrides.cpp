// --set
#include "fixture.hpp"

namespace altgrad::test {

TEST_CASE("overrides merge key by key") {
    const std::string file =
        one_stage("bp", "optimizer = { kind = 'sgd', lr = 0.5, momentum = 0.9 }");
    const auto optimizer = read(file, {"stage.1.optimizer={ lr = 0.1 }"}).stages[0].optimizer;
    CHECK(optimizer.lr == 0.1);
    CHECK(optimizer.momentum == 0.9);
    CHECK(read(file, {"stage.1.optimizer=rmsprop"}).stages[0].optimizer.lr == 0.5);
    CHECK(read(file, {"seed=2", "seed=3"}).seed == 3);
}

TEST_CASE("stages are addressed by number, or by their names in the file") {
    const std::string file = one_stage("bp", "[[stage]]\ntrainer = 'dfa'\nname = 'fine.tune'");
    const auto stages = read(file, {"stage.bp.trainer=dfa", "stage.bp.epochs=3",
                                    "stage.'fine.tune'.batch=5", "stage.2.epochs=4"})
                            .stages;
    CHECK(stages[0].name == "dfa");
    CHECK(stages[0].epochs == 3);
    CHECK(stages[1].batch == 5);
    CHECK(stages[1].epochs == 4);
    for (const char* wrong :
         {"stage.0.epochs=1", "stage.3.epochs=1", "stage.epochs=1", "stage=1"}) {
        CHECK_THAT(refusal(file, {wrong}), ContainsSubstring("there is no stage"));
    }
    CHECK_THAT(refusal(one_stage("bp", "[[stage]]\ntrainer = 'bp'"), {"stage.bp.epochs=1"}),
               ContainsSubstring("stages 1, 2 are all named"));
}

TEST_CASE("words in an override need no quotes") {
    const Notes unheard;
    const Pipeline pipeline =
        read(one_stage("bp"), {"name=007", "data.train=a b#1.csv", "data.features=[x, 'y,z']",
                               "stage.1.optimizer={kind=sgd,lr=.5}", "model.bias=False"});
    CHECK(pipeline.name == "007");
    CHECK(pipeline.data.train == std::filesystem::current_path() / "a b#1.csv");
    CHECK(pipeline.data.features == std::vector<std::string>{"x", "y,z"});
    CHECK(pipeline.stages[0].optimizer.lr == 0.5);
    CHECK(!pipeline.model.bias);
}

TEST_CASE("an override's error shows the override") {
    CHECK_THAT(refusal(one_stage("bp"), {"stage.1.epoch=2"}),
               ContainsSubstring("--set: error: unknown key") &&
                   ContainsSubstring("stage.1.epoch=2") &&
                   ContainsSubstring("did you mean \"epochs\"?"));
    CHECK_THAT(refusal(one_stage("bp"), {"data.train=caf\xE9.csv"}),
               ContainsSubstring("not UTF-8"));
    CHECK_THAT(refusal(one_stage("bp"), {"seed"}), ContainsSubstring("KEY=VALUE"));
    CHECK_THAT(refusal(one_stage("bp"), {"model..bias=true"}), ContainsSubstring("not a key"));
    CHECK_THAT(refusal(one_stage("bp"), {"model.hidden=[1,"}),
               ContainsSubstring("not a whole list"));
}

TEST_CASE("what a swapped-in trainer has no use for is skipped, with one line") {
    const std::string file = one_stage("dfa", "epochs = 3\noptimizer.lr = 1\noptions.gain = 2");
    const Notes notes;
    CHECK(!read(file, {"stage.1.trainer=solver"}).stages[0].options.contains("gain"));
    CHECK(notes.lines == Sets{"Skipped epochs, optimizer, options.gain in stage 1: of no use to "
                              "trainer \"solver\"."});
    CHECK_THAT(refusal(file, {"stage.1.trainer=solver", "stage.1.options.pases=2"}),
               ContainsSubstring("did you mean \"passes\"?"));
    CHECK_THAT(refusal(file, {"stage.1.options.passes=2"}), ContainsSubstring("unknown option"));
}

TEST_CASE("an override displaces the file's other choice") {
    const std::string file = one_stage(
        "bp", "optimizer = { kind = 'sgd', momentum = 0.9 }\n[model]\ninit.uniform = [0, 1]");
    const Notes notes;
    const Pipeline pipeline =
        read(file, {"stage.1.optimizer.kind=adam", "model.init.normal=0.1", "data.train=a.csv"});
    CHECK(pipeline.stages[0].optimizer.momentum == 0);
    CHECK(pipeline.model.init.kind == InitKind::normal);
    CHECK(!pipeline.data.source);
    CHECK(notes.lines.size() == 2);
}

}  // namespace altgrad::test
