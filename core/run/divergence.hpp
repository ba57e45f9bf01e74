// Noticing that training has diverged, and what to try then.
#pragma once

#include <cmath>
#include <string>

#include "run/job.hpp"

namespace altgrad {

inline void require_finite(double loss) {
    if (!std::isfinite(loss)) {
        throw NotFinite("the loss is {}", std::isnan(loss) ? "NaN" : "infinite");
    }
}

inline std::string advice_on_divergence(const Job& job, const Stage& stage) {
    std::string advice = "Try smaller initial weights";
    if (stage.trainer->level != Level::solver) {
        advice = fmt::format("Try a lower learning rate (--set stage.{}.optimizer.lr={:g})",
                             stage.number, stage.optimizer.lr / 10);
    }
    const bool is_scaled = job.pipeline.data.scale != Scale::none;
    return advice + (is_scaled ? "." : ", or scale the inputs (--set data.scale=standard).");
}

}  // namespace altgrad
