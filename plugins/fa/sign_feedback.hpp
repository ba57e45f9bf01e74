// Sign-concordant feedback (Liao, Leibo and Poggio, 2016): B has the signs of W', taken anew at
// each step, and magnitudes of its own. It is built in W's layout and read transposed.
#pragma once

#include <algorithm>
#include <altgrad/plugin.hpp>
#include <bit>
#include <cstdint>
#include <numeric>
#include <string>
#include <vector>

#include "random_feedback.hpp"

// |magnitude| sign(weight). It is written on the bits, since GCC won't vectorize it on floats.
inline float with_sign_of(float weight, float magnitude) {
    constexpr std::uint32_t sign = 0x80000000;
    const auto bits = std::bit_cast<std::uint32_t>(weight);
    const std::uint32_t result = (bits & sign) | (std::bit_cast<std::uint32_t>(magnitude) & ~sign);
    return std::bit_cast<float>((bits & ~sign) != 0 ? result : 0);
}

// One magnitude for a whole layer.
class FaSign {
public:
    struct Options {
        std::string scale = "mean";
    };

    static void declare(ag::Declaration<Options>& trainer) {
        trainer.summary("Feedback through the signs of the forward weights");
        trainer
            .option("scale", &Options::scale,
                    "Size of the feedback: the layer's mean |W|, or one, which grows with depth")
            .one_of({"mean", "one"});
    }

    FaSign(ag::Host& host, const ag::Network& net, const Options& options)
        : host_(host), net_(net), by_mean_(options.scale == "mean") {}

    void signal(const ag::Batch& batch, const ag::Layer& layer, arma::fmat& out) {
        const ag::Layer& next = net_.after(layer);
        const float mean = take_signs(next.weights.read());
        host_.multiply(out, signs_.t(), batch.error(next), {.alpha = by_mean_ ? mean : 1});
    }

private:
    // Returns the mean |W| from the same pass, in blocks that don't depend on the thread count.
    float take_signs(const arma::fmat& weights) {
        constexpr arma::uword block = 4096;
        signs_.set_size(arma::size(weights));
        sums_.resize((weights.n_elem + block - 1) / block);
        host_.parallel_for(sums_.size(), 2, [&](std::uint64_t begin, std::uint64_t end) {
            for (std::uint64_t index = begin; index < end; ++index) {
                const arma::uword count = std::min(block, weights.n_elem - (index * block));
                const float* from = weights.memptr() + (index * block);
                std::transform(from, from + count, signs_.memptr() + (index * block),
                               [](float weight) { return with_sign_of(weight, 1); });
                sums_[index] = arma::blas::asum(count, from);
            }
        });
        return static_cast<float>(std::accumulate(sums_.begin(), sums_.end(), 0.0) /
                                  static_cast<double>(weights.n_elem));
    }

    ag::Host& host_;
    const ag::Network& net_;
    bool by_mean_;
    arma::fmat signs_;
    std::vector<float> sums_;
};

// out = (|magnitudes| * sign(W))' D, for the layer that follows. `feedback` may be `magnitudes`.
inline void signal_by_signs(const ag::Host& host, const ag::Batch& batch, const ag::Layer& next,
                            const arma::fmat& magnitudes, arma::fmat& feedback, arma::fmat& out) {
    const arma::fmat& weights = next.weights.read();
    feedback.set_size(arma::size(weights));
    host.for_each_element(
        weights, [&](arma::uword i) { feedback[i] = with_sign_of(weights[i], magnitudes[i]); });
    host.multiply(out, feedback.t(), batch.error(next));
}

// Batchwise random magnitudes.
class Brsf {
public:
    using Options = Fa::Options;

    static void declare(ag::Declaration<Options>& trainer) {
        Fa::declare(trainer);
        trainer.summary("The forward weights' signs, with magnitudes drawn for each batch");
    }

    Brsf(ag::Host& host, const ag::Network& net, const Options& options)
        : host_(host), net_(net), gain_(options.gain) {}

    // The draw follows from the step and the layer alone, so asking twice gives the same signal.
    void signal(const ag::Batch& batch, const ag::Layer& layer, arma::fmat& out) {
        const ag::Layer& next = net_.after(layer);
        feedback_.set_size(next.width, next.inputs);
        host_.random(feedback_name(layer)).xavier(feedback_, gain_);
        signal_by_signs(host_, batch, next, feedback_, feedback_, out);
    }

private:
    ag::Host& host_;
    const ag::Network& net_;
    float gain_;
    arma::fmat feedback_;
};

// Fixed random magnitudes: those of fa's B.
class Frsf : public Fa {
public:
    static void declare(ag::Declaration<Options>& trainer) {
        Fa::declare(trainer);
        trainer.summary("The forward weights' signs, with fixed random magnitudes");
    }

    Frsf(ag::Host& host, const ag::Network& net, const Options& options) : Fa(host, net, options) {
        for (const ag::Tensor& drawn : feedback_) {
            magnitudes_.emplace_back(drawn.read().t());
        }
    }

    void signal(const ag::Batch& batch, const ag::Layer& layer, arma::fmat& out) {
        signal_by_signs(host_, batch, net_.after(layer), magnitudes_[layer.index], signed_, out);
    }

private:
    std::vector<arma::fmat> magnitudes_;
    arma::fmat signed_;
};
