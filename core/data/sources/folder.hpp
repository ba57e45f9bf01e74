// Finds a public data set's files in a folder, under the names that they usually have.
#pragma once

#include <map>
#include <optional>

#include "data/formats/bytes.hpp"
#include "data/settings.hpp"

namespace altgrad {

class SourceFolder {
public:
    // Looks in `dir`, in the usual folders below it, and in the publisher's archive.
    SourceFolder(Source source, const fs::path& dir);

    // Where the files are; empty if they are not there.
    fs::path path() const { return is_found_ ? folder_ : fs::path(); }

    bool has(const std::string& name) const { return members_.contains(name) || find(name); }
    Bytes read(const std::string& name) const;  // throws InputError

private:
    std::optional<fs::path> find(const std::string& name) const;

    Source source_;
    fs::path folder_;
    bool is_found_ = false;
    std::map<std::string, Bytes> members_;
};

}  // namespace altgrad
