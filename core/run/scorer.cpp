#include "run/scorer.hpp"

#include <algorithm>

namespace altgrad {
namespace {

// Enough columns for products at full speed, and few enough to stay in cache.
constexpr std::size_t chunk_samples = 256;

}  // namespace

Scorer::Scorer(const Network& network, Instance* instance)
    : network_(network),
      predictor_(instance != nullptr && instance->trainer().predicts() ? instance : nullptr),
      pass_(network) {}

ConstView Scorer::scores(ConstView inputs) {
    pass_.start(inputs);
    return finish();
}

ConstView Scorer::finish() {
    if (predictor_ == nullptr) {
        return pass_.run(network_.layers.size());
    }
    const View scores = pass_.output_of(network_.layers.size() - 1);
    predictor_->predict(pass_.batch().activations[0], scores);
    return scores;
}

void Scorer::score_chunks(const Samples& samples, const Visitor& visit) {
    for (std::size_t first = 0; first < samples.size(); first += chunk_samples) {
        pass_.gather(samples, first, std::min(chunk_samples, samples.size() - first));
        const ConstView scores = finish();
        visit(pass_.batch(), scores);
    }
}

}  // namespace altgrad
