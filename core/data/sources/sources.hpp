// The data sets that altgrad knows by name.
#pragma once

#include <array>
#include <span>

#include "data/decoded.hpp"
#include "data/formats/bytes.hpp"
#include "data/settings.hpp"

namespace altgrad {

// The training and the test set: from `dir`, or from the cache if that is empty. Classes are
// named by their numbers. Throws InputError.
std::array<Decoded, 2> read_source(Source source, const fs::path& dir);

inline constexpr std::size_t cifar_pixels = 3 * 32 * 32;

// Joins files of CIFAR records: a class (after a coarser one, if there are 100), then the image.
Records parse_cifar(std::span<const Bytes> files, std::size_t classes);

}  // namespace altgrad
