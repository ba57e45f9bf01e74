// Where the program's other parts are.
#pragma once

#include <filesystem>

namespace altgrad {

// The folder that holds this program's bin/, lib/ and include/.
inline std::filesystem::path installation_folder() {
    return std::filesystem::canonical("/proc/self/exe").parent_path().parent_path();
}

}  // namespace altgrad
