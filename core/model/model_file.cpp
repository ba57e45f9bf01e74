#include "model/model_file.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <ranges>

#include "base/checksum.hpp"
#include "base/files.hpp"
#include "model/model_metadata.hpp"

namespace altgrad {

constexpr auto names_of(Dtype /*unused*/) {
    return Names<3>{"F32", "F64", "I64"};
}

namespace {

constexpr std::string_view trainer_prefix = "trainer.";
constexpr std::string_view attachment_prefix = "checkpoint.";

std::string layer_tensor(std::size_t layer, std::string_view part) {
    return fmt::format("layers.{}.{}", layer, part);
}

// A column-major matrix is a row-major one of the transposed shape.
StoredTensor& store(TensorFile& file, const std::string& name, const Matrix& matrix) {
    if (!matrix.is_finite()) {
        throw NotFinite("{} holds a value that is not finite", name);
    }
    const auto bytes = matrix.bytes();
    return file.tensors[name] = {std::string(name_of(matrix.dtype())),
                                 {matrix.cols(), matrix.rows()},
                                 {reinterpret_cast<const char*>(bytes.data()), bytes.size()}};
}

Matrix transposed(const Matrix& matrix) {
    Matrix result(matrix.cols(), matrix.rows());
    transpose(matrix.values(), result.edit());
    return result;
}

Tensors tensors_under(const TensorFile& file, std::string_view prefix) {
    Tensors tensors;
    for (const auto& [name, tensor] : file.tensors) {
        if (!name.starts_with(prefix)) {
            continue;
        }
        const auto dtype = from_name<Dtype>(tensor.dtype);
        if (!dtype || tensor.shape.size() != 2) {
            throw InputError("{} is not a matrix of F32, F64 or I64", name);
        }
        Matrix matrix(tensor.shape[1], tensor.shape[0], *dtype);
        std::ranges::copy(std::as_bytes(std::span(tensor.bytes)), matrix.edit_bytes().begin());
        tensors.emplace(name.substr(prefix.size()), std::move(matrix));
    }
    return tensors;
}

struct BFloat16 {
    explicit operator float() const { return std::bit_cast<float>(std::uint32_t{bits} << 16U); }
    std::uint16_t bits;
};

template <class Stored>
Matrix convert(const StoredTensor& tensor) {
    Matrix matrix(tensor.shape.back(), tensor.shape.size() == 2 ? tensor.shape[0] : 1);
    const char* next = tensor.bytes.data();  // of any alignment
    for (float& value : matrix.edit()) {
        Stored stored;
        std::memcpy(&stored, next, sizeof stored);
        next += sizeof stored;
        value = static_cast<float>(stored);
    }
    return matrix;
}

// A tensor of shape [a, b] or [b] as a matrix of b rows.
Matrix read_floats(const TensorFile& file, const std::string& name, std::size_t rank) {
    static const std::map<std::string, Matrix (*)(const StoredTensor&)> converters = {
        {"F32", convert<float>},
        {"F64", convert<double>},
        {"F16", convert<_Float16>},
        {"BF16", convert<BFloat16>}};
    const StoredTensor& tensor = file.tensors.at(name);
    if (!converters.contains(tensor.dtype)) {
        throw InputError("{} is of type {}; save it as F32, F64, F16 or BF16", name, tensor.dtype);
    }
    if (tensor.shape.size() != rank || tensor.bytes.empty()) {
        throw InputError("{} has the shape {}, which is not a dense layer's", name, tensor.shape);
    }
    Matrix matrix = converters.at(tensor.dtype)(tensor);
    if (!matrix.is_finite()) {
        throw InputError("{} holds a value that is not finite", name);
    }
    return matrix;
}

// A gap in the numbers, or a normalization's statistics, would be dropped without a word.
void require_all_read(const TensorFile& file, const std::vector<Layer>& layers) {
    const auto names = std::views::keys(file.tensors);
    const auto biases = std::ranges::count_if(layers, [](auto& l) { return l.bias.rows() > 0; });
    const auto named =
        std::ranges::count_if(names, [](auto& name) { return name.starts_with("layers."); });
    if (layers.empty() || named != std::ssize(layers) + biases) {
        throw InputError(
            "its layers must be named layers.0.weight, layers.0.bias, layers.1.weight and so on, "
            "with no gaps; its tensors are: {}{}",
            fmt::join(names | std::views::take(12), ", "), names.size() > 12 ? ", ..." : "");
    }
}

std::vector<Layer> read_layers(const TensorFile& file) {
    std::vector<Layer> layers;
    for (std::size_t k = 0; file.tensors.contains(layer_tensor(k, "weight")); ++k) {
        Layer layer{transposed(read_floats(file, layer_tensor(k, "weight"), 2))};
        if (file.tensors.contains(layer_tensor(k, "bias"))) {
            layer.bias = read_floats(file, layer_tensor(k, "bias"), 1);
        }
        const std::size_t outputs = layer.weights.rows();
        if ((layer.bias.rows() > 0 && layer.bias.rows() != outputs) ||
            (k > 0 && layer.weights.cols() != layers.back().weights.rows())) {
            throw InputError(
                "{} is [{}, {}], which doesn't fit its bias or the layer before; weights are "
                "[outputs, inputs]",
                layer_tensor(k, "weight"), outputs, layer.weights.cols());
        }
        layers.push_back(std::move(layer));
    }
    require_all_read(file, layers);
    return layers;
}

void require_agreement(const ModelMetadata& metadata, const std::vector<Layer>& layers) {
    const Architecture& architecture = metadata.architecture;
    const auto has_stated_bias = [&](const Layer& layer) {
        return (layer.bias.rows() > 0) == architecture.bias;
    };
    if (widths_of(layers) != architecture.widths || !std::ranges::all_of(layers, has_stated_bias) ||
        metadata.schema.input_count() != architecture.inputs() ||
        metadata.schema.outputs.size() != architecture.outputs()) {
        throw InputError("its metadata doesn't match its tensors");
    }
}

// Calls use(bytes, tensors, metadata), and names the file in whatever is refused.
template <class Use>
auto with_model(const fs::path& path, const Use& use) {
    const std::string bytes = read_file(path);
    try {
        const TensorFile file = parse_safetensors(bytes);
        std::optional<ModelMetadata> metadata = read_metadata(file);
        return use(bytes, file, metadata);
    } catch (const InputError& error) {
        throw InputError("can't load {}: {}", path.string(), error.what());
    }
}

}  // namespace

std::vector<std::size_t> widths_of(const std::vector<Layer>& layers) {
    std::vector<std::size_t> widths{layers.front().weights.cols()};
    for (const Layer& layer : layers) {
        widths.push_back(layer.weights.rows());
    }
    return widths;
}

void save_model(const fs::path& path, const TrainingState& state, const Schema& schema,
                const TrainerRecord& trainer, const Attachment& attachment) {
    const Network& network = state.network;
    TensorFile file;
    std::vector<Matrix> row_major(network.layers.size());
    for (std::size_t k = 0; k < network.layers.size(); ++k) {
        const Layer& layer = network.layers[k];
        row_major[k] = transposed(layer.weights);
        store(file, layer_tensor(k, "weight"), row_major[k]);
        if (network.architecture.bias) {
            store(file, layer_tensor(k, "bias"), layer.bias).shape = {layer.bias.rows()};
        }
    }
    for (const auto& [name, matrix] : state.trainer) {
        store(file, std::string(trainer_prefix) + name, matrix);
    }
    for (const auto& [name, matrix] : attachment.tensors) {
        store(file, std::string(attachment_prefix) + name, *matrix);
    }
    write_metadata(file, {network.architecture, schema, trainer, attachment.text});
    write_safetensors(path, file);
}

SavedModel load_model(const fs::path& path) {
    return with_model(path, [](std::string_view, const TensorFile& file, auto& metadata) {
        if (!metadata) {
            throw InputError(
                "altgrad didn't write it, so it has no scaling or class names; a pipeline can "
                "start from it with model.init.from");
        }
        SavedModel model{.schema = metadata->schema,
                         .trainer = metadata->trainer,
                         .attached_text = metadata->attached_text,
                         .attached_tensors = tensors_under(file, attachment_prefix)};
        model.state.network.architecture = metadata->architecture;
        model.state.network.layers = read_layers(file);
        model.state.trainer = tensors_under(file, trainer_prefix);
        require_agreement(*metadata, model.state.network.layers);
        return model;
    });
}

InitialModel load_initial_model(const fs::path& path) {
    return with_model(path, [](std::string_view bytes, const TensorFile& file, auto& metadata) {
        InitialModel model{.layers = read_layers(file), .checksum = checksum(bytes)};
        if (metadata) {
            require_agreement(*metadata, model.layers);
            model.architecture = metadata->architecture;
            model.schema = metadata->schema;
            model.trainer = metadata->trainer;
            if (model.trainer.needed) {
                model.trainer_state = tensors_under(file, trainer_prefix);
            }
        }
        return model;
    });
}

}  // namespace altgrad
