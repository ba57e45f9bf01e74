// Safetensors, and the model file on top of it.
#include <sys/mman.h>

#include "base/files.hpp"
#include "model/model_file.hpp"
#include "model/model_metadata.hpp"
#include "target.hpp"

void altgrad::fuzz(const std::string& bytes) {
    // A changed file gets past its checksum only if that is mended.
    std::string mended = bytes;
    const TensorFile tensors = parse_safetensors(bytes);
    if (const auto stated = tensors.metadata.find("altgrad_checksum");
        stated != tensors.metadata.end() && stated->second.size() == 64) {
        if (const std::size_t at = bytes.find(stated->second); at != std::string::npos) {
            mended.replace(at, 64, content_checksum(tensors));
        }
    }
    const Descriptor file(::memfd_create("model", 0));
    const fs::path path = "/proc/self/fd/" + std::to_string(file.number());
    write_all(file, mended, path);
    load_initial_model(path);
    const SavedModel model = load_model(path);
    expect(model.state.network.architecture.inputs() == model.schema.input_count());
}
