// Checks what a plugin declares, and copies it into the host's types.
#pragma once

#include <altgrad/plugin.h>

#include <filesystem>
#include <vector>

#include "plugin/trainer.hpp"

namespace altgrad {

// Throws InputError with what is wrong, and how its author can mend it.
std::vector<Trainer> read_descriptors(const ag_plugin* foreign,
                                      const std::filesystem::path& library);

}  // namespace altgrad
