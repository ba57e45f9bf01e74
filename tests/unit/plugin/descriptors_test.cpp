// What a plugin declares, and the words in which a mistake is refused.
#include "plugin/descriptors.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <functional>

using namespace altgrad;

namespace {

struct Declared {
    std::array<const char*, 3> choices{"layer", "sweep", nullptr};
    ag_option option{.struct_size = sizeof(ag_option),
                     .type = AG_OPTION_INT,
                     .name = "passes",
                     .help = "Two\nlines",
                     .default_value = {2},
                     .min = 1,
                     .max = 5,
                     .bounds = AG_HAS_MIN | AG_HAS_MAX | AG_EXCLUDES_MAX};
    std::array<const ag_option*, 2> options{&option, &option};
    ag_optimizer optimizer{sizeof(ag_optimizer), AG_SGD, 0.5, 0, 0.9};
    ag_trainer trainer{.struct_size = sizeof(ag_trainer),
                       .level = AG_LEVEL_SOLVER,
                       .id = "mine",
                       .options = options.data(),
                       .option_count = 1,
                       .create = [](auto...) -> ag_status { return AG_OK; },
                       .destroy = [](void*) {},
                       .solve = [](auto...) -> ag_status { return AG_OK; },
                       .optimizer = &optimizer};
    std::array<const ag_trainer*, 2> trainers{&trainer, &trainer};
    ag_plugin plugin{sizeof(ag_plugin), 1, 0, 0, nullptr, trainers.data(), 1};
};

void check_refused(const std::function<void(Declared&)>& spoil, const std::string& reason) {
    Declared declared;
    spoil(declared);
    CHECK_THROWS_WITH(read_descriptors(&declared.plugin, "mine.so"),
                      Catch::Matchers::ContainsSubstring(reason));
}

}  // namespace

TEST_CASE_METHOD(Declared, "an option accepts just its type and range, and says which") {
    const Trainer read = read_descriptors(&plugin, "mine.so").at(0);
    const Option& passes = read.options.at(0);
    CHECK(read.optimizer->momentum == 0.9);
    CHECK(passes.help == "Two lines");
    CHECK(passes.expectation() == "a whole number of at least 1 and below 5");
    for (std::int64_t value = 0; value <= 5; ++value) {
        CHECK(passes.accepts(value) == (value >= 1 && value < 5));
    }
    CHECK_FALSE(passes.accepts(2.0));
}

TEST_CASE("a mistake in a plugin's descriptor is named") {
    check_refused([](Declared& it) { it.plugin.struct_size = 0; }, "set it to sizeof(ag_plugin)");
    check_refused([](Declared& it) { it.plugin.version_major = 3; }, "interface 3.0, and this");
    check_refused([](Declared& it) { it.plugin.trainer_count = 0; }, "it declares no trainer");
    check_refused([](Declared& it) { it.plugin.trainer_count = 2; }, "trainer \"mine\" twice");
    check_refused([](Declared& it) { it.plugin.trainers = nullptr; }, "list of trainers is NULL");
    check_refused([](Declared& it) { it.trainers[0] = nullptr; }, "an ag_trainer is NULL");
}

TEST_CASE("a mistake in a trainer's descriptor is named") {
    check_refused([](Declared& it) { it.trainer.id = "../Mine"; }, "\"../Mine\" must be 1 to 64");
    check_refused([](Declared& it) { it.trainer.level = 3; }, "unknown level 3");
    check_refused([](Declared& it) { it.trainer.destroy = nullptr; }, "no `destroy` function");
    check_refused([](Declared& it) { it.trainer.level = AG_LEVEL_STEP; }, "no `step` function");
    check_refused([](Declared& it) { it.optimizer.lr = -1; }, "lr can't be -1");
    check_refused([](Declared& it) { it.trainer.option_count = 2; }, "option \"passes\" twice");
}

TEST_CASE("a mistake in an option is named") {
    check_refused([](Declared& it) { it.option.name = "a.b"; }, "the option name \"a.b\"");
    check_refused([](Declared& it) { it.option.type = 4; }, "unknown type 4");
    check_refused([](Declared& it) { it.option.default_value.number = 1.5; }, "is an int");
    check_refused([](Declared& it) { it.option.min = 3; },
                  "trainer \"mine\": the default of option \"passes\" is not a whole number of at");
    check_refused(
        [](Declared& it) {
            it.option.type = AG_OPTION_TEXT;
            it.option.choices = it.choices.data();
        },
        "is not one of \"layer\", \"sweep\"");
}
