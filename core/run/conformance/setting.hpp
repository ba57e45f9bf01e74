// The small, made-up problems on which a trainer is examined.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "config/pipeline.hpp"
#include "data/samples.hpp"

namespace altgrad::conformance {

// No two sizes are equal, so that a mix-up of any two shows.
struct Setting {
    std::string describe() const;
    Architecture architecture() const;
    bool suits(const Trainer& trainer) const;

    // A noisy cluster for each output; in regression the targets say which. Each `draw` is a new
    // set of samples from the same clusters.
    Samples make_samples(std::uint64_t draw) const;

    std::size_t inputs = 23;
    std::size_t outputs = 5;
    Task task = Task::classification;
    ModelSettings model{.hidden = {33, 17}};
    std::size_t samples = 300;
    std::size_t batch = 32;
    double dropout = 0;
    bool is_blank = false;  // every input is 0, and every sample in the first cluster
    OptionValues options;
    std::uint64_t seed = 1;
};

// The plainest that the trainer accepts. Throws InputError if it refuses them all.
Setting usual_setting(const Trainer& trainer);

// Departures from `usual`, of those that the trainer accepts: in the model and the batches, and
// in one option at a time, to each choice and to each end of its range.
std::vector<Setting> odd_shapes(const Trainer& trainer, const Setting& usual);
std::vector<Setting> odd_options(const Trainer& trainer, const Setting& usual);

}  // namespace altgrad::conformance
