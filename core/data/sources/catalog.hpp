// Where the public data sets are published, and what their files are called.
#pragma once

#include <string>
#include <vector>

#include "data/settings.hpp"
#include "data/sources/download.hpp"

namespace altgrad {

struct Publication {
    std::string site;
    std::vector<Remote> remotes;
    std::vector<std::string> subfolders;  // where archives and other tools put the files
};

// Not for the digits.
Publication publication_of(Source source);

// The user's cache of it, downloaded if need be. Throws InputError.
fs::path cached_folder(Source source);

}  // namespace altgrad
