#include "data/dataset.hpp"

#include <cmath>

#include "base/checksum.hpp"
#include "base/error.hpp"
#include "data/own/columns.hpp"
#include "data/own/own_file.hpp"
#include "data/own/summary.hpp"
#include "data/scaling.hpp"
#include "data/sources/sources.hpp"

namespace altgrad {
namespace {

// Encodes a table's cells on the way.
Schema fit_schema(Decoded& data, const Rows& rows, Scale scale) {
    Schema schema{.task = data.task, .outputs = data.outputs};
    if (data.planes == 0) {
        schema.columns = fit_columns(data, rows);
        schema.labels = data.labels;
        schema.header = data.header;
        Encoder encoder(schema.columns);
        encoder.encode(data);
        encoder.report(data.name);
    }
    schema.input_scaling = fit_input_scaling(data.records, rows, scale, data.planes);
    leave_categories_unscaled(schema);
    if (data.task == Task::regression) {
        schema.target_scaling = fit_target_scaling(data.records.targets, rows);
    }
    return schema;
}

// A value far beyond those of training, such as a file's mark for "missing", would overflow the
// loss. The run must not be lost to a row that it doesn't learn from.
void require_moderate(const Samples& held_out, std::string_view name) {
    const ConstView inputs = held_out.records().floats;
    const Scaling& scaling = held_out.schema().input_scaling;
    for (const std::uint32_t row : held_out.rows()) {
        for (std::size_t input = 0; input < inputs.rows; ++input) {
            const double value = inputs(input, row);
            if (std::abs((value - scaling.offset[input]) * scaling.factor[input]) > 1e15) {
                throw InputError(
                    "sample {} of the {} data has {:g} as input {}, which is over 1e15 once scaled "
                    "like the training rows; if it means a missing value, leave the cell empty",
                    row + 1, name, value, input + 1);
            }
        }
    }
}

// Reads a test set of its own, once the schema is known. Empty where one is to be held out.
using ReadTest = std::function<Decoded(const Schema&)>;

Dataset assemble(Decoded train, const ReadTest& read_test, const DataSettings& settings,
                 const Schema* inherited) {
    Split split = split_rows(train.records, settings, !read_test);
    const auto schema = std::make_shared<const Schema>(
        inherited != nullptr ? *inherited : fit_schema(train, split.train, settings.scale));
    const Records records = conformed(train, *schema);
    Dataset data{{records, std::move(split.train), schema},
                 {records, std::move(split.validation), schema},
                 {records, std::move(split.test), schema}};
    Checksum sum;
    sum.add(checksum_of(train));
    if (read_test) {
        const Decoded test = read_test(*schema);
        data.test = {conformed(test, *schema), all_rows(test.records.count()), schema};
        sum.add(checksum_of(test));
    }
    require_moderate(data.validation, "validation");
    require_moderate(data.test, "test");
    data.checksum = sum.finish();
    return data;
}

Request request_for(const DataSettings& settings, Purpose purpose, const Schema* model) {
    Request request{purpose,      model, settings.label, settings.features, settings.categorical,
                    settings.task};
    if (!settings.label.empty() && is_label_file(settings.label.front())) {
        if (settings.label.size() != (settings.test.empty() ? 1 : 2)) {
            throw InputError("data.label needs one file for data.train, and one for any data.test");
        }
        request.label = {settings.label.at(purpose == Purpose::training ? 0 : 1)};
    }
    return request;
}

}  // namespace

Dataset load_own_dataset(ByteStream stream, const DataSettings& settings, const Schema* inherited) {
    const std::string name = stream.name();
    OwnFile file(std::move(stream));
    Decoded train = file.read(request_for(settings, Purpose::training, inherited));
    ReadTest read_test;
    if (!settings.test.empty() || file.has_test_set()) {
        read_test = [&](const Schema& schema) {
            const Request request = request_for(settings, Purpose::testing, &schema);
            return settings.test.empty() ? file.read(request)
                                         : OwnFile(ByteStream::open(settings.test)).read(request);
        };
    }
    Dataset data = assemble(std::move(train), read_test, settings, inherited);
    note_summary(name, data);
    return data;
}

Dataset load_dataset(const DataSettings& settings, const Schema* inherited) {
    if (!settings.source) {
        return load_own_dataset(ByteStream::open(settings.train), settings, inherited);
    }
    const std::array<Decoded, 2> parts = read_source(*settings.source, settings.dir);
    return assemble(parts[0], [&](const Schema&) { return parts[1]; }, settings, inherited);
}

}  // namespace altgrad
