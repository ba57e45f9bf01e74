// A pipeline's data, read, split and ready to be batched.
#pragma once

#include <string>

#include "data/formats/stream.hpp"
#include "data/samples.hpp"
#include "data/settings.hpp"

namespace altgrad {

struct Dataset {
    Samples train;
    Samples validation;  // empty unless asked for
    Samples test;
    std::string checksum;  // of the decoded records

    const Schema& schema() const { return train.schema(); }
};

// With `inherited`, a saved model's schema is used in place of fitting one, and refused where it
// doesn't fit the data. Throws InputError.
Dataset load_dataset(const DataSettings& settings, const Schema* inherited = nullptr);

// The same, with `stream` in place of settings.train.
Dataset load_own_dataset(ByteStream stream, const DataSettings& settings,
                         const Schema* inherited = nullptr);

}  // namespace altgrad
