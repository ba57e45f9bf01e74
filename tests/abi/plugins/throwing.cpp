// A library that throws from a static initializer, or else from its entry point.
#include <altgrad/plugin.h>

#include <stdexcept>

#ifdef THROWING_START
static const int never = []() -> int { throw std::runtime_error("no licence file"); }();
#endif

const ag_plugin* ag_plugin_v1() {
    throw std::runtime_error("not today");
}
