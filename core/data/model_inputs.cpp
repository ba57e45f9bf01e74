#include "data/model_inputs.hpp"

#include "base/error.hpp"
#include "data/own/own_file.hpp"
#include "data/sources/folder.hpp"
#include "data/sources/sources.hpp"
#include "data/split.hpp"

namespace altgrad {
namespace {

// The model's shape tells CIFAR's two apart; MNIST's two can be told only by their folders.
Source source_in(const fs::path& dir, const Schema& model) {
    if (model.input_count() == cifar_pixels) {
        return model.outputs.size() == 100 ? Source::cifar100 : Source::cifar10;
    }
    const fs::path mnist = SourceFolder(Source::mnist, dir).path();
    const fs::path fashion = SourceFolder(Source::fashion_mnist, dir).path();
    if (!mnist.empty() && !fashion.empty() && mnist != fashion) {
        throw InputError("{} has two data sets; name {} or {}", dir.string(), mnist.string(),
                         fashion.string());
    }
    return mnist.empty() && !fashion.empty() ? Source::fashion_mnist : Source::mnist;
}

std::optional<Records> source_test_set(const fs::path& data, const Schema& model) {
    std::error_code absent;
    if (fs::is_directory(data, absent)) {
        return conformed(read_source(source_in(data, model), data)[1], model);
    }
    if (const auto source = from_name<Source>(data.string()); source && !fs::exists(data, absent)) {
        return conformed(read_source(*source, {})[1], model);
    }
    return std::nullopt;
}

}  // namespace

Samples load_samples(const fs::path& data, const std::vector<std::string>& label,
                     const Schema& model) {
    std::optional<Records> records = source_test_set(data, model);
    if (!records) {
        OwnFile file(ByteStream::open(data));
        records = conformed(file.read({Purpose::testing, &model, label}), model);
    }
    return {*records, all_rows(records->count()), std::make_shared<const Schema>(model)};
}

void stream_inputs(const fs::path& data, const Schema& model,
                   const std::function<void(ConstView inputs)>& visit) {
    const auto schema = std::make_shared<const Schema>(model);
    Buffer buffer;
    const auto scale = [&](const Records& records) {
        constexpr std::size_t chunk = 1024;
        const Rows rows = all_rows(records.count());
        const Samples samples(records, rows, schema);
        for (std::size_t first = 0; first < rows.size(); first += chunk) {
            const View inputs =
                buffer.shaped(model.input_count(), std::min(chunk, rows.size() - first));
            samples.gather_inputs(std::span(rows).subspan(first, inputs.cols), inputs);
            visit(inputs);
        }
    };
    if (const std::optional<Records> records = source_test_set(data, model)) {
        scale(*records);
    } else {
        OwnFile(ByteStream::open(data)).read_inputs(model, scale);
    }
}

}  // namespace altgrad
