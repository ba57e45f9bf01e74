#include "run/predictions.hpp"

#include <algorithm>

#include "base/checksum.hpp"
#include "model/safetensors.hpp"
#include "run/folder.hpp"

namespace altgrad {
namespace {

template <class T>
std::string_view bytes_in(std::span<const T> values) {
    return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

}  // namespace

void write_predictions(const fs::path& folder, const Dataset& data,
                       std::span<const std::int32_t> classes) {
    write_safetensors(
        folder / run_files::predictions,
        {.metadata = {{"samples", checksum(data.checksum + checksum(bytes_in(data.test.rows())))}},
         .tensors = {{"test", {"I32", {classes.size()}, bytes_in(classes)}}}});
}

Predictions read_predictions(const fs::path& folder) {
    const fs::path path = folder / run_files::predictions;
    const std::string bytes = read_file(path);
    try {
        TensorFile file = parse_safetensors(bytes);
        const StoredTensor& test = file.tensors["test"];
        if (test.dtype != "I32") {
            throw InputError("it has no I32 tensor \"test\"");
        }
        std::vector<std::int32_t> classes(test.bytes.size() / sizeof(std::int32_t));
        std::ranges::copy(test.bytes, reinterpret_cast<char*>(classes.data()));
        return {std::move(classes), file.metadata["samples"]};
    } catch (const InputError& error) {
        throw InputError("can't read {}: {}", path.string(), error.what());
    }
}

}  // namespace altgrad
