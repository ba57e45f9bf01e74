// A whole file in memory, unzipped.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/files.hpp"

namespace altgrad {

struct Bytes {
    std::string name;  // for messages
    std::string_view view;
    std::shared_ptr<const void> owner;

    static Bytes holding(std::string name, std::string content);
};

// `file` itself, unless it starts as gzip does. Throws InputError.
Bytes gunzipped(const Bytes& file);

inline Bytes read_unzipped(const fs::path& path) {
    return gunzipped(Bytes::holding(path.string(), read_file(path)));
}

}  // namespace altgrad
