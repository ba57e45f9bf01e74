// The [[stage]] tables of a pipeline.
#pragma once

#include <vector>

#include "config/node.hpp"
#include "config/pipeline.hpp"
#include "plugin/catalog.hpp"

namespace altgrad {

std::vector<Stage> read_stages(const Node& file, const DataSettings& data, const Catalog& catalog);

// Refuses a name that could not stand in a path or a line of a table.
void check_name(const std::string& name, const Place& place);

}  // namespace altgrad
