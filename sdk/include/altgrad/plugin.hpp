// The C++ way to write a trainer: Armadillo matrices over the C interface in plugin.h.
// Samples are columns.
#pragma once

#include <altgrad/cpp/declaration.hpp>
#include <altgrad/cpp/export.hpp>
#include <altgrad/cpp/host.hpp>
#include <altgrad/cpp/network.hpp>
#include <altgrad/cpp/tensor.hpp>
