// From a pipeline file to checked settings, and back.
#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>

#include "config/pipeline.hpp"
#include "plugin/catalog.hpp"

namespace altgrad {

// `overrides` are --set's KEY=VALUE. Throws InputError with file, line and what to write instead.
Pipeline read_pipeline(const std::filesystem::path& file, std::span<const std::string> overrides,
                       const Catalog& catalog);

// Every setting, such that reading it gives the same pipeline.
std::string to_toml(const Pipeline& pipeline);
Pipeline from_toml(std::string text, const Catalog& catalog);

// The same by --set's keys, with stages by number: "stage.2.optimizer.lr" is "0.001".
std::map<std::string, std::string> flat_settings(const Pipeline& pipeline);

}  // namespace altgrad
