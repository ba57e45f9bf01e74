// A model's answers, without learning.
#pragma once

#include <functional>

#include "data/samples.hpp"
#include "model/loss.hpp"
#include "run/forward_pass.hpp"

namespace altgrad {

class Scorer {
public:
    // Goes through `instance` if its trainer predicts in its own way.
    explicit Scorer(const Network& network, Instance* instance = nullptr);

    // The last layer's Z for scaled inputs; valid until the next call.
    ConstView scores(ConstView inputs);

    // `visit` sees each chunk of a set in order, and may throw to stop.
    using Visitor = std::function<void(const Batch& chunk, ConstView scores)>;
    void score_chunks(const Samples& samples, const Visitor& visit);

    // Loss and accuracy over a set.
    Tally evaluate(const Samples& samples);

private:
    ConstView finish();

    const Network& network_;
    Instance* predictor_;
    ForwardPass pass_;
    Buffer outputs_;
};

}  // namespace altgrad
