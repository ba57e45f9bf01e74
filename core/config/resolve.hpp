// From a file's values, overrides included, to checked settings.
#pragma once

#include "config/node.hpp"
#include "config/pipeline.hpp"
#include "plugin/catalog.hpp"

namespace altgrad {

// Pays no heed to [study]. Throws InputError.
Pipeline resolve_pipeline(const Node& file, const Catalog& catalog);

}  // namespace altgrad
