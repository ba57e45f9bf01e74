#include "model/safetensors.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/files.hpp"

namespace altgrad {
namespace {

using nlohmann::json;

static_assert(std::endian::native == std::endian::little);

constexpr std::size_t length_bytes = sizeof(std::uint64_t);
constexpr std::size_t longest_header = 100'000'000;  // the format's own limit
constexpr const char* metadata_key = "__metadata__";

// 0 for a type that nothing here reads.
std::size_t element_bytes(std::string_view dtype) {
    if (dtype == "F64" || dtype == "I64") {
        return 8;
    }
    if (dtype == "F16" || dtype == "BF16") {
        return 2;
    }
    return dtype == "F32" ? 4 : 0;
}

bool shape_fits(const StoredTensor& tensor) {
    std::size_t size = element_bytes(tensor.dtype);
    if (size == 0) {
        return true;
    }
    for (const std::size_t extent : tensor.shape) {
        if (__builtin_mul_overflow(size, extent, &size)) {
            return false;
        }
    }
    return size == tensor.bytes.size();
}

std::vector<std::size_t> read_sizes(const json& entry, const char* key) {
    const json& list = entry.at(key);
    if (!list.is_array() || !std::ranges::all_of(list, &json::is_number_unsigned)) {
        throw InputError("its header has a \"{}\" that is not a list of sizes", key);
    }
    return list;
}

StoredTensor read_entry(const std::string& name, const json& entry, std::string_view data) {
    const std::vector<std::size_t> range = read_sizes(entry, "data_offsets");
    if (range.size() != 2 || range[0] > range[1] || range[1] > data.size()) {
        throw InputError("it ends before the tensor {} does; was it copied in full?", name);
    }
    StoredTensor tensor{entry.at("dtype"), read_sizes(entry, "shape"),
                        data.substr(range[0], range[1] - range[0])};
    if (!shape_fits(tensor)) {
        throw InputError("the shape of the tensor {} doesn't match its {} bytes", name,
                         tensor.bytes.size());
    }
    return tensor;
}

// Overlapping tensors would let a small file claim any amount of memory.
void require_tiling(const TensorFile& file, std::string_view data) {
    std::vector<std::pair<const char*, std::size_t>> ranges;
    ranges.reserve(file.tensors.size() + 1);
    for (const auto& [name, tensor] : file.tensors) {
        ranges.emplace_back(tensor.bytes.data(), tensor.bytes.size());
    }
    std::ranges::sort(ranges);
    ranges.emplace_back(data.end(), 0);
    const char* next = data.data();
    for (const auto& [start, size] : ranges) {
        if (start != next) {
            throw InputError("its tensors overlap, or leave some of its bytes unused");
        }
        next += size;
    }
}

TensorFile read_header(const json& header, std::string_view data) {
    TensorFile file;
    for (const auto& [name, entry] : header.get_ref<const json::object_t&>()) {
        if (name != metadata_key) {
            file.tensors.emplace(name, read_entry(name, entry, data));
        } else if (!entry.is_null()) {
            entry.get_to(file.metadata);
        }
    }
    require_tiling(file, data);
    return file;
}

}  // namespace

TensorFile parse_safetensors(std::string_view bytes) {
    if (bytes.size() <= length_bytes || bytes[length_bytes] != '{') {
        throw InputError("it is not a safetensors file");
    }
    std::uint64_t length = 0;
    std::memcpy(&length, bytes.data(), length_bytes);
    bytes.remove_prefix(length_bytes);
    if (length > std::min(bytes.size(), longest_header)) {
        throw InputError("it ends before its header does; was it copied in full?");
    }
    try {
        return read_header(json::parse(bytes.substr(0, length)), bytes.substr(length));
    } catch (const json::exception& error) {
        throw InputError("its header is damaged: {}", error.what());
    }
}

void write_safetensors(const std::filesystem::path& path, const TensorFile& file) {
    json header = {{metadata_key, file.metadata}};
    std::vector<std::string_view> parts(2);  // the length and the header come first
    std::size_t offset = 0;
    // The widest types first, so that each tensor is aligned for a reader that maps the file.
    for (const std::size_t width : {8, 4, 2, 0}) {
        for (const auto& [name, tensor] : file.tensors) {
            if (element_bytes(tensor.dtype) == width) {
                header[name] = {{"dtype", tensor.dtype},
                                {"shape", tensor.shape},
                                {"data_offsets", {offset, offset + tensor.bytes.size()}}};
                offset += tensor.bytes.size();
                parts.push_back(tensor.bytes);
            }
        }
    }
    std::string text = header.dump();
    text.append(-text.size() % 8, ' ');
    if (text.size() > longest_header) {
        throw RunError("can't write {}: its names and metadata take over 100 MB", path.string());
    }
    const std::uint64_t length = text.size();
    parts[0] = {reinterpret_cast<const char*>(&length), length_bytes};
    parts[1] = text;
    write_file(path, parts);
}

}  // namespace altgrad
