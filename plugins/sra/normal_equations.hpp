// All that least squares needs of a layer's inputs A and the samples' targets H: G = A A' and
// S = A H'. One pass over the data sums them, in memory that does not grow with the samples.
// For classes H is one-hot, so one solution serves any targets that depend on the class alone.
#pragma once

#include <algorithm>
#include <altgrad/plugin.hpp>
#include <cmath>
#include <functional>
#include <limits>
#include <utility>

#include "cholesky.hpp"

struct NormalEquations {
    Cholesky gram;
    arma::mat cross;  // S
    arma::vec input_mean;
    arma::vec target_mean;
};

// Column c is what the last layer's Z should be for class c.
inline arma::mat class_targets(const ag::Network& net) {
    const bool linear = net.last().activation == AG_IDENTITY;
    arma::mat targets(net.outputs(), net.outputs());
    targets.fill(linear ? net.target_off() : -1);
    targets.diag().fill(linear ? net.target_on() : 1);
    return targets;
}

// With so few samples a unit, G is nearly singular.
inline bool has_few_samples(const ag::Network& net, const ag::Layer& layer) {
    return net.samples() <= 4 * layer.inputs;
}

// Adding a product into G is a pass over it, which a wide layer spreads over more samples. A narrow
// layer's chunks stay in the cache.
inline std::uint64_t chunk_samples(const ag::Layer& layer) {
    return layer.inputs < 256 ? 512 : std::clamp<std::uint64_t>(layer.inputs / 2, 1024, 2048);
}

// G, with up to three quarters as much again if it is singular, and a chunk: as the host has it,
// shifted, and in f64.
inline double equations_bytes(const ag::Network& net, const ag::Layer& layer) {
    const auto inputs = static_cast<double>(layer.inputs);
    const auto chunk = static_cast<double>(std::min(chunk_samples(layer), net.samples()));
    const double grams = net.samples() < layer.inputs ? 1.75 : 1;
    return sizeof(double) * inputs * ((grams * inputs) + (2 * chunk));
}

struct Fit {
    bool centred = false;  // of A and H less their means
    double ridge = 0;      // relative to G's mean diagonal
};

// Products are f32 or f64, and their sums f64. They are taken about the first chunk's mean, so that
// an input's offset costs no precision and a constant input adds no noise.
class Moments {
public:
    Moments(ag::Host& host, const ag::Network& net, const ag::Layer& layer, bool in_f64,
            const std::function<void(double)>& progress)
        : host_(host),
          samples_(static_cast<double>(net.samples())),
          in_f64_(in_f64),
          gram_(layer.inputs, layer.inputs),
          cross_(layer.inputs, net.outputs() + 1),
          target_sum_(net.outputs()) {
        const std::uint64_t chunk = chunk_samples(layer);
        for (std::uint64_t first = 0; first < net.samples(); first += chunk) {
            progress(static_cast<double>(first) / samples_);
            const ag::Batch& batch = host.read(layer, first, chunk);
            shift(batch.input(layer));
            code_targets(batch, net.classifies());
            add();
        }
    }

    arma::uword varying_inputs() const { return arma::accu(gram_.diag() > 0); }

    NormalEquations equations(const Fit& fit) && {
        const arma::vec residue = cross_.tail_cols(1) / samples_;
        const arma::vec mean = arma::conv_to<arma::vec>::from(origin_) + residue;
        const arma::vec kept = fit.centred ? arma::vec(mean.n_elem) : mean;
        const arma::vec noise = noise_about(mean);
        for (arma::uword col = 0; col < gram_.n_cols; ++col) {
            const arma::uword below = gram_.n_rows - col;
            gram_.col(col).tail(below) +=
                samples_ * (kept[col] * kept.tail(below) - residue[col] * residue.tail(below));
        }
        gram_.diag() += fit.ridge * arma::mean(gram_.diag());
        return {Cholesky(std::move(gram_), noise),
                cross_.head_cols(target_sum_.n_elem) + (kept - residue) * target_sum_.t(), mean,
                target_sum_ / samples_};
    }

private:
    void shift(const arma::fmat& inputs) {
        if (origin_.is_empty()) {
            origin_ = arma::mean(inputs, 1);
        }
        shifted_.set_size(arma::size(inputs));
        host_.for_each_column(inputs, [&](arma::uword col) {
            shifted_.unsafe_col(col) = inputs.unsafe_col(col) - origin_;
        });
    }

    // H, and under it a row of ones that sums the inputs.
    void code_targets(const ag::Batch& batch, bool classifies) {
        coded_.zeros(cross_.n_cols, batch.samples());
        if (classifies) {
            for (arma::uword col = 0; col < batch.samples(); ++col) {
                coded_(batch.labels()[col], col) = 1;
            }
        } else {
            coded_.head_rows(target_sum_.n_elem) = batch.targets();
        }
        target_sum_ +=
            arma::sum(arma::conv_to<arma::mat>::from(coded_.head_rows(target_sum_.n_elem)), 1);
        coded_.tail_rows(1).ones();
    }

    void add() {
        if (!in_f64_) {
            host_.multiply(gram_, shifted_, shifted_.t(), {.beta = 1, .lower = true});
            host_.multiply(cross_, shifted_, coded_.t(), {.beta = 1});
            return;
        }
        const arma::mat inputs = arma::conv_to<arma::mat>::from(shifted_);
        const auto n = static_cast<arma::blas_int>(inputs.n_rows);
        const auto count = static_cast<arma::blas_int>(inputs.n_cols);
        const double one = 1;
        arma::blas::syrk("L", "N", &n, &count, &one, inputs.memptr(), &n, &one, gram_.memptr(), &n);
        cross_ += inputs * arma::conv_to<arma::mat>::from(coded_).t();
    }

    // What round-off can leave of an input that the others explain in full. The products' errors
    // are independent, so they grow as the root of the width; the inputs themselves are f32, with
    // a relative error whose square stays below 1e-12.
    arma::vec noise_about(const arma::vec& mean) const {
        const double of_products =
            2 * std::numeric_limits<float>::epsilon() * std::sqrt(static_cast<double>(mean.n_elem));
        return (in_f64_ ? 1e-10 : of_products) * gram_.diag() +
               1e-12 * samples_ * arma::square(mean);
    }

    ag::Host& host_;
    double samples_;
    bool in_f64_;
    arma::mat gram_;   // lower triangle
    arma::mat cross_;  // the last column is the sum of the shifted inputs
    arma::vec target_sum_;
    arma::fvec origin_;
    arma::fmat shifted_;
    arma::fmat coded_;
};

// f32's noise hides G's smaller directions, and they matter where there are many: with few samples
// a unit, or after a narrow layer. Only then are the products made in f64, at twice the time.
inline NormalEquations normal_equations(ag::Host& host, const ag::Network& net,
                                        const ag::Layer& layer, const Fit& fit,
                                        const std::function<void(double)>& progress) {
    if (!has_few_samples(net, layer)) {
        Moments moments(host, net, layer, false, progress);
        const arma::uword varying = moments.varying_inputs();
        NormalEquations equations = std::move(moments).equations(fit);
        if (equations.gram.rank() + (varying / 20) >= varying) {
            return equations;
        }
    }
    return Moments(host, net, layer, true, progress).equations(fit);
}
