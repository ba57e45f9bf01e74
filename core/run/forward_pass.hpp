// A batch's way up through the network, in buffers that are reused from batch to batch.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "compute/random.hpp"
#include "data/samples.hpp"
#include "model/network.hpp"
#include "plugin/instance.hpp"

namespace altgrad {

class ForwardPass {
public:
    explicit ForwardPass(const Network& network);

    // Starts a batch from these samples, from consecutive ones, or from scaled inputs alone.
    void gather(const Samples& samples, std::span<const std::uint32_t> picks);
    void gather(const Samples& samples, std::size_t first, std::size_t count);
    void start(ConstView inputs);

    // Runs the first `layers` layers, and returns the last one's output: scores, if that is all.
    ConstView run(std::size_t layers);

    // Runs them all, dropping this share of the hidden units.
    ConstView run_with_dropout(float share, const Stream& stream);

    // Takes an error at a hidden layer's output back through the dropout and f, to its Z.
    void carry_back(std::size_t layer, View error) const;

    // Room for a layer's output, for one who computes it another way.
    View output_of(std::size_t layer);

    Batch& batch() { return batch_; }

private:
    struct Dropped {
        Buffer mask;
        Buffer output;
    };

    ConstView run_layer(std::size_t layer);

    const Network& network_;
    Batch batch_;
    Buffer inputs_;
    Buffer targets_;
    std::vector<std::int32_t> labels_;
    std::vector<std::uint32_t> picks_;
    std::vector<Buffer> outputs_;
    std::vector<Dropped> dropped_;
    bool has_dropout_ = false;
};

}  // namespace altgrad
