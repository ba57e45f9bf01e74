// Which code computes. Runs leave this to the defaults; tests and benchmarks try each in turn.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/names.hpp"
#include "compute/settings.hpp"

namespace altgrad {

// The instruction sets that this build has code for and this CPU can run, best first.
std::vector<std::string> instruction_sets();
void use_instruction_set(std::string_view name);

// Who computes a product: our own tiles, oneDNN, or whichever suits its shape.
enum class Engine { automatic, tiles, library };
constexpr auto names_of(Engine /*unused*/) {
    return Names<3>{"automatic", "tiles", "library"};
}
void use_engine(Engine engine);
Engine engine_in_use();

bool has_bf16_products();
bool has_amx();

// Without has_bf16_products(), the tiles emulate bf16: the same rounding, but slower than f32.
void use_precision(Precision precision);

}  // namespace altgrad
