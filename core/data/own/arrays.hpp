// Arrays as records. Bytes, and arrays of three axes or more, are images; the rest are tables.
#pragma once

#include "data/decoded.hpp"
#include "data/own/array_files.hpp"

namespace altgrad {

// Throws InputError.
Decoded decode_arrays(const Arrays& arrays, const Request& asked);

}  // namespace altgrad
