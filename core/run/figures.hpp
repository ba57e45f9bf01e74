// How well a model does on a set of samples.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/loss.hpp"
#include "model/schema.hpp"
#include "plugin/instance.hpp"

namespace altgrad {

// One target of a regression, in its own units.
struct TargetFit {
    double rmse = 0;
    double r2 = 0;
};

struct Figures {
    double loss = 0;                 // the mean; of scaled targets in regression
    std::optional<double> accuracy;  // classification, from 0 to 1
    std::optional<double> rmse;      // regression: the means over `targets`
    std::optional<double> r2;
    std::vector<TargetFit> targets;

    // [true class][predicted class]. Empty above `most_confusion_classes`.
    std::vector<std::vector<std::uint64_t>> confusion;
    std::vector<std::int32_t> predicted;  // each sample's class; no part of any JSON
};

inline constexpr std::size_t most_confusion_classes = 256;

// Loss and accuracy alone.
Figures figures_of(const Tally& tally, Task task);

// Adds up the chunks that a Scorer visits, over one set or several.
class Measurement {
public:
    Measurement(const Schema& schema, Output output);

    void add(const Batch& chunk, ConstView scores);
    Figures figures() const;

private:
    // Welford's running mean and spread of a target, and the model's squared error.
    struct Sums {
        double mean = 0;
        double spread = 0;
        double error = 0;
    };

    const Schema& schema_;
    Output output_;
    Tally tally_;
    Buffer outputs_;
    std::vector<Sums> sums_;
    std::vector<std::vector<std::uint64_t>> confusion_;
    std::vector<std::int32_t> predicted_;
};

}  // namespace altgrad
