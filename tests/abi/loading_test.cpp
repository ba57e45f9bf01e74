// Real libraries of other versions, and broken in each way that one can be.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "base/files.hpp"
#include "plugin/catalog.hpp"
#include "plugin/instance.hpp"
#include "plugin/loader.hpp"
#include "support/temporary_folder.hpp"

using namespace altgrad;
using Catch::Matchers::ContainsSubstring;

namespace {

fs::path built(const std::string& name) {
    return fs::path(ALTGRAD_TEST_PLUGINS) / (name + ".so");
}

Loaded load(const std::string& name) {
    return load_libraries(std::array{built(name)}).at(0);
}

}  // namespace

TEST_CASE("a plugin with shorter or longer structs loads and works") {
    const Trainer trainer = load(GENERATE("sound", "older", "newer")).trainers.at(0);
    CHECK(trainer.library.version == "3.2");
    CHECK(trainer.options.at(0).expectation() == "a number");
    CHECK(trainer.options.at(0).default_value == OptionValue(2.0));
    CHECK_FALSE(trainer.optimizer);
    CHECK_FALSE(trainer.predicts());

    TrainingState state{Network({{2, 3, 2}})};
    check_trainable(trainer, {}, state.network.architecture, {});
    CHECK(own_memory(trainer, {}, state.network.architecture, {}) == 0);
    Instance instance(trainer, {}, state, {}, Stream(1), {});
    Matrix out(3, 1);
    instance.signal({}, 0, out.edit());
    instance.after_step({});
    CHECK(out.values()(2, 0) == 1);
}

TEST_CASE("a library that can't be used is refused with the reason") {
    const std::string ours = fmt::format("this altgrad has 1.{}", AG_VERSION_MINOR);
    const auto [name, reason] = GENERATE_COPY(table<std::string, std::string>({
        {"needs_newer", "it needs plugin interface 1.99, and " + ours},
        {"next_major", "it is built for plugin interface 2, and " + ours},
        {"no_entry", "it does not export ag_plugin_v1"},
        {"null_entry", "ag_plugin_v1 returned NULL"},
        {"unresolved", "undefined symbol: defined_nowhere"},
        {"crashing_start", "it crashed (Segmentation fault) while being loaded"},
        {"exiting_start", "it ended the process while being loaded"},
        {"crashing_entry", "it crashed (Aborted) while being loaded"},
        {"throwing_start", "while being loaded"},
        {"throwing_entry", "it threw an exception (not today) while being loaded"},
    }));
    CHECK_THAT(load(name).refusal.value_or("loaded"), ContainsSubstring(reason));
}

TEST_CASE("a library that hangs is given up on, and the next one loads") {
    const std::array paths{built("hanging_start"), built("sound")};
    const std::vector<Loaded> loaded = load_libraries(paths, std::chrono::milliseconds(700));
    CHECK_THAT(loaded[0].refusal.value_or(""), ContainsSubstring("did not finish in 0.7 s"));
    CHECK(loaded[1].trainers.size() == 1);
}

TEST_CASE("broken libraries on either side leave a sound one loaded") {
    const test::TemporaryFolder folder;
    const std::string whole = read_file(built("sound"));
    write_file(folder / "a-empty.so", "");
    write_file(folder / "b-text.so", std::string(500, 'x'));
    write_file(folder / "c-cut-short.so", whole.substr(0, 2000));
    fs::create_symlink("gone.so", folder / "d-dangling.so");
    fs::create_directory(folder / "e-folder.so");
    fs::copy(built("crashing_start"), folder / "f.so");
    fs::copy(built("sound"), folder / "g.so");
    fs::copy(built("throwing_start"), folder / "h.so");

    const Catalog catalog = load_catalog({folder / ""});
    REQUIRE(catalog.trainers.size() == 1);
    CHECK(catalog.find("ones")->library.path == folder / "g.so");
    CHECK(catalog.refused.size() == 7);
    CHECK_THAT(catalog.explain_missing("one"),
               ContainsSubstring("Did you mean \"ones\"?") && ContainsSubstring("cut short") &&
                   ContainsSubstring("invalid ELF header") && !ContainsSubstring("boost"));
}

TEST_CASE("two libraries with one id are an error, but one library found twice is not") {
    const test::TemporaryFolder folder;
    fs::copy(built("sound"), folder / "first.so");
    fs::create_symlink("first.so", folder / "link.so");
    CHECK(load_catalog({folder / "", folder / "."}).trainers.size() == 1);
    fs::copy(built("older"), folder / "second.so");
    CHECK_THROWS_WITH(load_catalog({folder / ""}),
                      ContainsSubstring("first.so") && ContainsSubstring("second.so"));
}

TEST_CASE("exports besides the entry point are found") {
    CHECK(stray_exports(built("sound")).empty());
    CHECK(stray_exports(built("talkative")) == std::vector<std::string>{"stray_counter"});
}
