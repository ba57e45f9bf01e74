// Model files and the safetensors format under them.
#include "model/model_file.hpp"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cstring>
#include <fstream>
#include <limits>
#include <random>

#include "base/files.hpp"
#include "compute/random.hpp"
#include "model/safetensors.hpp"
#include "support/temporary_folder.hpp"

using namespace altgrad;
using Catch::Matchers::ContainsSubstring;

namespace {

SavedModel random_model(unsigned seed) {
    std::mt19937 draw(seed);
    Architecture architecture{.activation = Activation::relu, .bias = seed % 2 == 0};
    architecture.widths.resize(2 + (draw() % 3));
    std::ranges::generate(architecture.widths, [&] { return 1 + (draw() % 70); });

    SavedModel model{.state = {Network(architecture)}};
    for (Layer& layer : model.state.network.layers) {
        Stream(draw()).normal(layer.weights.edit(), 0, 1);
        if (architecture.bias) {
            Stream(draw()).normal(layer.bias.edit(), 0, 1);
        }
    }
    for (const Dtype dtype : {Dtype::f32, Dtype::f64, Dtype::i64}) {
        Matrix matrix(draw() % 5, 1 + (draw() % 5), dtype);
        std::ranges::generate(matrix.edit_bytes(), [&] { return std::byte(draw() % 100); });
        model.state.trainer.emplace("tensor." + std::to_string(draw()), std::move(matrix));
    }
    model.schema.input_scaling = {std::vector(architecture.inputs(), 0.1F),
                                  std::vector(architecture.inputs(), 1 / 3.0F)};
    model.schema.outputs.assign(architecture.outputs(), "a \"class\", é");
    model.trainer = {
        "rule", {{"on", true}, {"n", std::int64_t{-3}}, {"x", 2.0}, {"s", std::string("a")}}, true};
    return model;
}

void save(const fs::path& path, const SavedModel& model) {
    save_model(path, model.state, model.schema, model.trainer);
}

bool same(const Matrix& a, const Matrix& b) {
    return a.rows() == b.rows() && a.cols() == b.cols() && a.dtype() == b.dtype() &&
           std::ranges::equal(a.bytes(), b.bytes());
}

std::string with_header(const std::string& header, std::size_t data_bytes) {
    const std::uint64_t length = header.size();
    return std::string(reinterpret_cast<const char*>(&length), 8) + header +
           std::string(data_bytes, '\0');
}

}  // namespace

TEST_CASE("a saved model loads as it was") {
    const test::TemporaryFolder folder;
    const SavedModel model = random_model(GENERATE(range(0U, 12U)));
    save(folder / "model", model);
    const SavedModel loaded = load_model(folder / "model");

    REQUIRE(loaded.state.network.architecture == model.state.network.architecture);
    CHECK(std::ranges::equal(loaded.state.network.layers, model.state.network.layers,
                             [](const Layer& a, const Layer& b) {
                                 return same(a.weights, b.weights) && same(a.bias, b.bias);
                             }));
    CHECK(std::ranges::equal(loaded.state.trainer, model.state.trainer, [](auto& a, auto& b) {
        return a.first == b.first && same(a.second, b.second);
    }));
    CHECK(loaded.schema == model.schema);
    CHECK(loaded.trainer.options == model.trainer.options);
    CHECK(loaded.trainer.needed);
}

TEST_CASE("weights are stored row by row, and every tensor is aligned") {
    const test::TemporaryFolder folder;
    const SavedModel model = random_model(2);
    save(folder / "model", model);
    const std::string bytes = read_file(folder / "model");
    const TensorFile file = parse_safetensors(bytes);

    const ConstView weights = model.state.network.layers[0].weights.values();
    const StoredTensor& stored = file.tensors.at("layers.0.weight");
    REQUIRE(stored.shape == std::vector{weights.rows, weights.cols});
    float second = 0;
    std::memcpy(&second, &stored.bytes[sizeof(float)], sizeof(float));
    CHECK(second == weights(0, 1));
    for (const auto& [name, tensor] : file.tensors) {
        CHECK((tensor.bytes.data() - bytes.data()) % (tensor.dtype == "F32" ? 4 : 8) == 0);
    }
}

TEST_CASE("a value that is not finite is never saved") {
    const test::TemporaryFolder folder;
    SavedModel model = random_model(2);
    model.state.network.layers.back().bias.edit()(0, 0) = std::numeric_limits<float>::infinity();
    CHECK_THROWS_AS(save(folder / "model", model), NotFinite);
    CHECK_FALSE(fs::exists(folder / "model"));
}

TEST_CASE("a changed or cut model is refused") {
    const test::TemporaryFolder folder;
    save(folder / "model", random_model(4));
    const std::string whole = read_file(folder / "model");
    for (unsigned trial = 0; trial < 200; ++trial) {
        std::mt19937 draw(trial);
        std::string damaged = whole;
        const std::size_t at =
            draw() % (trial % 2 == 0 ? 2000 : whole.size());  // half in the header
        if (trial % 5 == 0) {
            damaged.resize(at);
        } else {
            damaged[at] = static_cast<char>(damaged[at] ^ (1 << (draw() % 8)));
        }
        std::ofstream(folder / "damaged") << damaged;
        CHECK_THROWS_AS(load_model(folder / "damaged"), InputError);
    }
}

TEST_CASE("no size in a header is believed") {
    const auto [entries, fault] = GENERATE(table<std::string, std::string>({
        {R"("a":{"dtype":"F32","shape":[2],"data_offsets":[0,80000000000]})", "ends before"},
        {R"("a":{"dtype":"F32","shape":[2],"data_offsets":[8,0]})", "ends before"},
        {R"("a":{"dtype":"F32","shape":[20000000000],"data_offsets":[0,8]})", "doesn't match"},
        {R"("a":{"dtype":"F32","shape":[4611686018427387906],"data_offsets":[0,8]})",
         "doesn't match"},
        {R"("a":{"dtype":"F32","shape":[-2],"data_offsets":[0,8]})", "not a list of sizes"},
        {R"("a":{"dtype":"F32","shape":[1],"data_offsets":[0,4]})", "unused"},
        {R"("a":{"dtype":"F32","shape":[2],"data_offsets":[0,8]},)"
         R"("b":{"dtype":"F32","shape":[2],"data_offsets":[0,8]})",
         "overlap"},
        {R"("a":7)", "header is damaged"},
    }));
    CHECK_THROWS_WITH(parse_safetensors(with_header("{" + entries + "}", 8)),
                      ContainsSubstring(fault));
}
