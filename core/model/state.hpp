// All that training changes. A copy is a snapshot: checkpoints and early stopping keep one.
#pragma once

#include <cstdint>

#include "compute/matrix.hpp"
#include "model/loss.hpp"
#include "model/network.hpp"

namespace altgrad {

// Only `network` carries over from one stage to the next.
struct TrainingState {
    Network network;
    Tensors trainer;         // the plugin's state, by the names that it gave
    Tensors optimizer;       // moments and step counts
    std::uint64_t step = 0;  // batches or passes done in this stage
    Tally running;           // over the latest epoch's batches, each before its update
};

}  // namespace altgrad
