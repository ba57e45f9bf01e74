#include "data/own/own_file.hpp"

#include <cmath>

#include "data/own/arrays.hpp"
#include "data/own/columns.hpp"
#include "data/own/table.hpp"

namespace altgrad {
namespace {

// A model of images reads a file as a nameless table, labels last, with no means to fill in.
Schema with_columns(Schema model) {
    if (!model.columns.empty()) {
        return model;
    }
    const std::size_t labels = model.task == Task::regression ? model.outputs.size() : 1;
    model.header.clear();
    model.labels.clear();
    for (std::size_t place = 0; place < model.input_count() + labels; ++place) {
        model.header.push_back(column_name(place));
        if (place < model.input_count()) {
            model.columns.push_back({column_name(place), NAN});
        } else {
            model.labels.push_back(column_name(place));
        }
    }
    return model;
}

}  // namespace

OwnFile::OwnFile(ByteStream stream) : stream_(std::move(stream)) {
    if (is_array_file(stream_.peek(8))) {
        arrays_.emplace(Bytes::holding(stream_.name(), stream_.read_rest()));
    }
}

Decoded OwnFile::read(Request request) {
    Schema model;
    if (request.model != nullptr) {
        model = with_columns(*request.model);
        request.model = &model;
    }
    Decoded data = arrays_ ? decode_arrays(arrays_->arrays(request), request)
                           : Table(stream_, request).read_all();
    if (request.model != nullptr && !data.fields.empty()) {
        Encoder encoder(model.columns);
        encoder.encode(data);
        encoder.report(data.name);
    }
    return data;
}

void OwnFile::read_inputs(const Schema& model, const std::function<void(const Records&)>& visit) {
    if (arrays_) {
        visit(read({Purpose::predicting, &model}).records);
        return;
    }
    const Schema columned = with_columns(model);
    const Request request{Purpose::predicting, &columned};
    const std::size_t rows = std::clamp<std::size_t>((1 << 22) / model.input_count(), 1, 1024);
    Table table(stream_, request);
    Encoder encoder(columned.columns);
    for (Decoded part; (part = table.read_some(rows)).records.count() > 0;) {
        encoder.encode(part);
        visit(part.records);
    }
    encoder.report(stream_.name());
}

}  // namespace altgrad
