// Fetches files into a folder once, however many runs ask at the same time.
#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "base/files.hpp"

namespace altgrad {

struct Remote {
    std::string file;
    std::size_t size = 0;
    std::string sha256;
    std::vector<std::string> members;  // of an archive: these are kept in its place
};

// Makes sure that `folder` has each of them, from `site`/FILE. Whatever is there is whole and was
// checked. A failure is tried again twice, `pause` and then twice as long after. Throws InputError.
void download_missing(const std::string& site, const std::vector<Remote>& remotes,
                      const fs::path& folder,
                      std::chrono::milliseconds pause = std::chrono::milliseconds(500));

}  // namespace altgrad
