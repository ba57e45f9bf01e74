// The network that a pipeline's [model] makes for its data.
#pragma once

#include "config/pipeline.hpp"

namespace altgrad {

// Throws InputError where the two don't fit.
Architecture architecture_for(const ModelSettings& model, const Schema& schema);

}  // namespace altgrad
