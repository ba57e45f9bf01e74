#include "compute/kernels.hpp"

#include <hwy/targets.h>
#include <oneapi/dnnl/dnnl.h>

#include "base/error.hpp"

namespace altgrad {
namespace {

Engine current_engine = Engine::automatic;
Precision current_precision = Precision::f32;

const std::vector<std::int64_t>& targets() {
    static const std::vector<std::int64_t> found = hwy::SupportedAndGeneratedTargets();
    return found;
}

}  // namespace

std::vector<std::string> instruction_sets() {
    std::vector<std::string> names;
    for (const std::int64_t target : targets()) {
        names.emplace_back(hwy::TargetName(target));
    }
    return names;
}

void use_instruction_set(std::string_view name) {
    for (const std::int64_t target : targets()) {
        if (name == hwy::TargetName(target)) {
            hwy::GetChosenTarget().Update(target);
            return;
        }
    }
    throw InputError("this CPU can't run {} code", name);
}

void use_engine(Engine engine) {
    current_engine = engine;
}

Engine engine_in_use() {
    return current_engine;
}

bool has_bf16_products() {
    return (targets().front() & (HWY_AVX3_ZEN4 | HWY_AVX3_SPR)) != 0;
}

bool has_amx() {
    // oneDNN's values are masks, in which a later instruction set includes the earlier ones.
    constexpr unsigned amx = dnnl_cpu_isa_avx512_core_amx;
    return (dnnl_get_effective_cpu_isa() & amx) == amx;
}

void use_precision(Precision precision) {
    current_precision = precision;
}

Precision precision_in_use() {
    return current_precision;
}

}  // namespace altgrad
