// This program's version.
#pragma once

#include <string_view>

namespace altgrad {

std::string_view version();

}  // namespace altgrad
