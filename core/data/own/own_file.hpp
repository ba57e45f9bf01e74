// One of the user's own files, of whichever format its first bytes show.
#pragma once

#include <functional>

#include "data/decoded.hpp"
#include "data/formats/stream.hpp"
#include "data/own/array_files.hpp"

namespace altgrad {

// All of it throws InputError.
class OwnFile {
public:
    explicit OwnFile(ByteStream stream);

    bool has_test_set() const { return arrays_ && arrays_->has_test_set(); }

    // Without a model the cells are left for fit_columns(); with one, they are encoded for it.
    Decoded read(Request request);

    // Every row's inputs, encoded for a model. A table comes in parts, which are not kept.
    void read_inputs(const Schema& model, const std::function<void(const Records&)>& visit);

private:
    ByteStream stream_;
    std::optional<ArrayFile> arrays_;
};

}  // namespace altgrad
