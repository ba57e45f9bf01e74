// Fits a Scaling to some rows.
#pragma once

#include "data/split.hpp"

namespace altgrad {

// Each column on its own, or an image's pixels together: a corner that is almost always dark must
// not be blown up. `standard` takes each of an image's planes apart.
Scaling fit_input_scaling(const Records& records, const Rows& rows, Scale scale,
                          std::size_t planes);

// Targets are always standardized.
Scaling fit_target_scaling(ConstView targets, const Rows& rows);

}  // namespace altgrad
