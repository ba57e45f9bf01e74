#include "fixtures.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <libdeflate.h>

#include <cstdlib>
#include <fstream>

#include "data/split.hpp"

namespace altgrad::testing {
namespace {

std::string pack(const Files& files, int (*choose_format)(archive*)) {
    std::string packed(1 << 20, '\0');
    std::size_t used = 0;
    archive* writer = archive_write_new();
    choose_format(writer);
    archive_write_open_memory(writer, packed.data(), packed.size(), &used);
    for (const auto& [name, content] : files) {
        archive_entry* entry = archive_entry_new();
        archive_entry_set_pathname(entry, name.c_str());
        archive_entry_set_filetype(entry, AE_IFREG);
        archive_entry_set_size(entry, std::ssize(content));
        archive_write_header(writer, entry);
        archive_write_data(writer, content.data(), content.size());
        archive_entry_free(entry);
    }
    archive_write_free(writer);
    return packed.substr(0, used);
}

}  // namespace

Scratch::Scratch()
    : earlier_sink_(redirect_notes([this](std::string_view line) { (notes += line) += '\n'; })) {
    std::string pattern = fs::temp_directory_path() / "altgrad-data-XXXXXX";
    folder = ::mkdtemp(pattern.data());
}

Scratch::~Scratch() {
    redirect_notes(earlier_sink_);
    fs::remove_all(folder);
}

fs::path Scratch::write(const fs::path& name, std::string_view bytes) const {
    fs::create_directories((folder / name).parent_path());
    std::ofstream(folder / name, std::ios::binary) << bytes;
    return folder / name;
}

std::string gzip(std::string_view bytes) {
    libdeflate_compressor* deflater = libdeflate_alloc_compressor(6);
    std::string zipped(libdeflate_gzip_compress_bound(deflater, bytes.size()), '\0');
    zipped.resize(libdeflate_gzip_compress(deflater, bytes.data(), bytes.size(), zipped.data(),
                                           zipped.size()));
    libdeflate_free_compressor(deflater);
    return zipped;
}

std::string idx(const std::vector<std::uint32_t>& shape, std::string_view values, char type) {
    std::string file{0, 0, type, static_cast<char>(shape.size())};
    for (const std::uint32_t length : shape) {
        for (const int shift : {24, 16, 8, 0}) {
            file += static_cast<char>(length >> shift);
        }
    }
    return file += values;
}

std::string tar(const Files& files) {
    return pack(files, archive_write_set_format_ustar);
}

std::string zip(const Files& files) {
    return pack(files, archive_write_set_format_zip);
}

Grid inputs_of(const Samples& samples) {
    Grid grid;
    for (const std::uint32_t pick : all_rows(samples.size())) {
        std::vector<float>& row = grid.emplace_back(samples.schema().input_count());
        samples.gather_inputs({&pick, 1}, {row.data(), row.size(), 1});
    }
    return grid;
}

Grid targets_of(const Samples& samples) {
    Grid grid;
    for (const std::uint32_t pick : all_rows(samples.size())) {
        std::vector<float>& row = grid.emplace_back(samples.schema().outputs.size());
        std::int32_t label = 0;
        samples.gather_targets({&pick, 1}, {0, 1}, {row.data(), row.size(), 1}, {&label, 1});
    }
    return grid;
}

std::vector<std::string> classes_of(const Samples& samples) {
    std::vector<std::string> classes;
    for (const std::vector<float>& row : targets_of(samples)) {
        classes.push_back(samples.schema().outputs[std::ranges::find(row, 1.0F) - row.begin()]);
    }
    return classes;
}

}  // namespace altgrad::testing
