// The files inside a tar or zip archive.
#pragma once

#include <map>
#include <string>

#include "data/formats/bytes.hpp"

namespace altgrad {

// By name, without their folders. Nothing is written to disk. Throws InputError.
std::map<std::string, Bytes> unpack(const Bytes& archive);

}  // namespace altgrad
