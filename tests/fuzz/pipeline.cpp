// A pipeline file, then any overrides, each after a NUL. What is accepted must read back.
#include <sstream>

#include "base/error.hpp"
#include "config/overrides.hpp"
#include "config/read.hpp"
#include "config/resolve.hpp"
#include "config/study.hpp"
#include "config/toml.hpp"
#include "target.hpp"

namespace altgrad {
namespace {

const Catalog& catalog() {
    static const Catalog made{
        .trainers = {
            {.id = "bp"},
            {.id = "dfa",
             .options = {{.name = "gain", .default_value = 1.0, .min = Bound{0, true}}}},
            {.id = "rsra-lsra",
             .level = Level::solver,
             .options = {{.name = "passes", .default_value = std::int64_t{1}}}},
        }};
    return made;
}

void check_round_trip(const Pipeline& pipeline) {
    const std::string written = to_toml(pipeline);
    try {
        expect(to_toml(from_toml(written, catalog())) == written);
    } catch (const InputError&) {
        expect(false);
    }
}

}  // namespace

void fuzz(const std::string& bytes) {
    std::istringstream parts(bytes);
    std::string text;
    std::getline(parts, text, '\0');
    std::vector<std::string> overrides;
    for (std::string part; std::getline(parts, part, '\0');) {
        overrides.push_back(part);
    }
    const Node file = parse_toml({"input.toml", text, "/nowhere"});
    if (const auto study = resolve_study(file, overrides, catalog())) {
        check_round_trip(study->pipelines.back().back());
    } else {
        check_round_trip(
            resolve_pipeline(with_overrides(file, parse_overrides(overrides)), catalog()));
    }
}

}  // namespace altgrad
