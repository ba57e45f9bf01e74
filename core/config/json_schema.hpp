// A JSON Schema of the pipeline file, for editors.
#pragma once

#include <string>

#include "plugin/catalog.hpp"

namespace altgrad {

// With the options of the catalog's trainers.
std::string json_schema(const Catalog& catalog);

}  // namespace altgrad
