// How this process computes: threads and precision.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "base/names.hpp"

namespace altgrad {

enum class Precision { f32, bf16 };
constexpr auto names_of(Precision /*unused*/) {
    return Names<2>{"f32", "bf16"};
}

struct ComputeSettings {
    Precision precision = Precision::f32;
    std::optional<std::size_t> threads;  // else available_cores()
};

// Applies to all later work, LAPACK's included, and flushes denormals on every thread. On a CPU
// without bf16 products it uses f32, and notes that.
void use_compute(const ComputeSettings& settings);

Precision precision_in_use();

// While one lives, products are f32 whatever the settings say.
class InF32 {
public:
    InF32();
    InF32(const InF32&) = delete;
    InF32& operator=(const InF32&) = delete;
    ~InF32();

private:
    Precision before_ = precision_in_use();
};

// The cores that the affinity mask and the container's CPU quota leave this process.
std::size_t available_cores();

std::string cpu_name();

}  // namespace altgrad
