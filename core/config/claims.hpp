// In a study a key gets its value in one way: otherwise the later would silently win.
#pragma once

#include <map>
#include <span>
#include <string>

#include "config/overrides.hpp"

namespace altgrad {

// `how` completes "the key is ...". These throw InputError for a key that is set in another way.
class Claims {
public:
    explicit Claims(const Node& file) : file_(&file) {}

    void add(const Override& change, const std::string& how);
    void add_axes(std::span<const Override> axes, const std::string& how);

private:
    const Node* file_;
    std::map<KeyPath, std::string> ways_;
};

}  // namespace altgrad
