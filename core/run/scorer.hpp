// A model's answers, without learning.
#pragma once

#include <functional>

#include "data/samples.hpp"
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

private:
    ConstView finish();

    const Network& network_;
    Instance* predictor_;
    ForwardPass pass_;
};

}  // namespace altgrad
