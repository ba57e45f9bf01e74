#include "data/dataset.hpp"

#include "base/checksum.hpp"
#include "base/error.hpp"
#include "data/scaling.hpp"
#include "data/sources/sources.hpp"

namespace altgrad {
namespace {

Schema fit_schema(const Decoded& data, const Rows& rows, Scale scale) {
    Schema schema{.task = data.task, .outputs = data.outputs};
    schema.input_scaling = fit_input_scaling(data.records, rows, scale, data.planes);
    if (data.task == Task::regression) {
        schema.target_scaling = fit_target_scaling(data.records.targets, rows);
    }
    return schema;
}

}  // namespace

Dataset load_dataset(const DataSettings& settings, const Schema* inherited) {
    if (!settings.source) {
        throw InputError("data.source is not set");
    }
    const auto [train, test] = read_source(*settings.source, settings.dir);
    Split split = split_rows(train.records, settings, false);
    const auto schema = std::make_shared<const Schema>(
        inherited != nullptr ? *inherited : fit_schema(train, split.train, settings.scale));
    const Records records = conformed(train, *schema);
    return {{records, std::move(split.train), schema},
            {records, std::move(split.validation), schema},
            {conformed(test, *schema), all_rows(test.records.count()), schema},
            checksum(checksum_of(train.records) + checksum_of(test.records))};
}

}  // namespace altgrad
