#include "data/sources/folder.hpp"

#include "base/error.hpp"
#include "data/formats/archive.hpp"
#include "data/sources/catalog.hpp"

namespace altgrad {

SourceFolder::SourceFolder(Source source, const fs::path& dir) : source_(source) {
    if (std::error_code error; !fs::is_directory(dir, error)) {
        throw InputError("can't read {} from {}: {}", name_of(source), dir.string(),
                         error ? error.message() : "it is not a folder");
    }
    Publication publication = publication_of(source);
    const Remote& first = publication.remotes.front();
    const bool is_archive = !first.members.empty();
    const std::string telltale =
        is_archive ? first.members.front() : fs::path(first.file).stem().string();
    // A folder with the source's name comes first: MNIST and Fashion-MNIST share their files'.
    publication.subfolders.emplace_back();
    for (const std::string& subfolder : publication.subfolders) {
        folder_ = dir / subfolder;
        is_found_ = find(telltale).has_value();
        if (is_found_) {
            return;
        }
    }
    if (const auto archive = find(first.file); archive && is_archive) {
        members_ = unpack(read_unzipped(*archive));
    }
}

std::optional<fs::path> SourceFolder::find(const std::string& name) const {
    std::string dotted = name;  // as some unzippers name MNIST's files
    if (const std::size_t dash = name.find("-idx"); dash != std::string::npos) {
        dotted[dash] = '.';
    }
    for (const std::string& spelling : {name, dotted, name + ".gz", dotted + ".gz"}) {
        if (std::error_code absent; fs::is_regular_file(folder_ / spelling, absent)) {
            return folder_ / spelling;
        }
    }
    return std::nullopt;
}

Bytes SourceFolder::read(const std::string& name) const {
    if (members_.contains(name)) {
        return members_.at(name);
    }
    if (const auto path = find(name)) {
        return read_unzipped(*path);
    }
    throw InputError("{} has no {} (gzipped or not), which {} needs", folder_.string(), name,
                     name_of(source_));
}

}  // namespace altgrad
