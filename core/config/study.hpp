// Many runs from one file: its [study] table.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "config/layout.hpp"
#include "config/node.hpp"
#include "config/pipeline.hpp"
#include "plugin/catalog.hpp"

namespace altgrad {

struct Study {
    StudyLayout layout;
    std::vector<std::vector<Pipeline>> pipelines;  // by variant and candidate
};

// Nothing if neither the file nor `overrides` have a [study]. Checks every run's settings, and
// throws InputError. Overrides come after a variant's own, and narrow a varied or tuned key, or the
// seeds, to one value.
std::optional<Study> read_study(const std::filesystem::path& file,
                                std::span<const std::string> overrides, const Catalog& catalog);
std::optional<Study> resolve_study(const Node& file, std::span<const std::string> overrides,
                                   const Catalog& catalog);

// Throws `cause` with the variant's name added.
[[noreturn]] void refuse_variant(const Variant& variant, const InputError& cause);

}  // namespace altgrad
