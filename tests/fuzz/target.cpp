#include "target.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/log.hpp"
#include "data/own/own_file.hpp"

namespace altgrad {

void train_and_predict(const std::string& bytes, const DataSettings& settings) {
    const Dataset data = load_own_dataset({"input", bytes}, settings);
    const Schema& schema = data.schema();
    const auto check_inputs = [&](const Records& records) {
        expect(records.width() == schema.input_count());
        expect(std::ranges::all_of(records.floats, [](float x) { return std::isfinite(x); }));
    };
    check_inputs(data.train.records());
    check_inputs(data.test.records());
    try {
        expect(schema_from_json(nlohmann::json::parse(schema_to_json(schema).dump())) == schema);
    } catch (const InputError&) {
        expect(false);
    }
    OwnFile({"input", bytes}).read_inputs(schema, check_inputs);
    load_own_dataset({"input", bytes}, settings, &schema);
}

}  // namespace altgrad

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
    altgrad::redirect_notes([](std::string_view) {});
    try {
        altgrad::fuzz({bytes, size});
    } catch (const altgrad::InputError&) {  // NOLINT(bugprone-empty-catch)
    }
    return 0;
}
