#include "base/version.hpp"

namespace altgrad {

std::string_view version() {
    return ALTGRAD_VERSION;
}

}  // namespace altgrad
