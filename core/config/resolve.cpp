#include "config/resolve.hpp"

#include <fmt/format.h>

#include "config/choice.hpp"
#include "config/keys.hpp"
#include "config/stages.hpp"

namespace altgrad {
namespace {

// "source" or "train". An override of either displaces the other.
const Node* find_origin(const Node& table) {
    const Node* source = table.find("source");
    const Node* train = table.find("train");
    if (source == nullptr || train == nullptr) {
        return source != nullptr ? source : train;
    }
    if (source->layer == train->layer) {
        train->key_place.refuse("[data] takes \"source\" or \"train\", not both");
    }
    return source->layer > train->layer ? source : train;
}

void read_data(const Node& table, DataSettings& data) {
    const Node* origin = find_origin(table);
    if (origin == nullptr) {
        // A mistyped "source" is best reported as that.
        Keys keys = data_keys(data, true);
        for (Key& any : keys) {
            any.used = true;
        }
        read_table(table, keys, {.where = "in [data]"});
        table.place.refuse("the pipeline names no data", {},
                           R"(Under [data], write source = "digits" or train = "FILE".)");
    }
    const bool own_files = origin->key == "train";
    read_first(table, data_keys(data, own_files), origin->key);
    data.scale = own_files ? Scale::standard : Scale::symmetric;
    read_chosen(table, data_keys(data, own_files), origin,
                {.where = "in [data]",
                 .chooser = own_files ? "a \"train\" file"
                                      : fmt::format("source {:?}", name_of(*data.source))});
}

void read_model(const Node& table, ModelSettings& model) {
    const Node* output = read_first(table, model_keys(model), "output");
    read_chosen(table, model_keys(model), output,
                {.where = "in [model]", .chooser = "an output other than \"linear\""});
}

}  // namespace

Pipeline resolve_pipeline(const Node& file, const Catalog& catalog) {
    Pipeline pipeline{.name = std::filesystem::path(file.place.source->file).stem().string()};
    Keys keys = pipeline_keys(pipeline);
    keys.push_back(table_key("stage", {}, {}));
    keys.push_back(table_key("study", {}, {}));
    read_table(file, keys, {.where = "at the top level"});
    const Node* name = file.find("name");
    check_name(pipeline.name, name != nullptr ? name->place : file.place);

    const Node absent{.place = file.place};
    const auto section = [&](std::string_view key) -> const Node& {
        const Node* table = file.find(key);
        return table != nullptr ? *table : absent;
    };
    read_data(section("data"), pipeline.data);
    read_model(section("model"), pipeline.model);
    read_table(section("compute"), compute_keys(pipeline.compute), {.where = "in [compute]"});
    pipeline.stages = read_stages(file, pipeline.data, catalog);
    pipeline.reference = catalog.find("bp");
    return pipeline;
}

}  // namespace altgrad
