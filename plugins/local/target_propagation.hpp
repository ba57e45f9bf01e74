// Difference target propagation (Lee, Zhang, Fischer and Bengio, 2015): each layer learns an
// inverse g, and hands the one below a target in place of a gradient:
//
//     T_below = A_below + g(T) - g(A),    g(H) = tanh(Q H + c)
//
// A target is within 1e-3 of its output or much nearer, which f32 could not tell apart, so it is
// the gap S = A - T that is carried down.
#pragma once

#include <altgrad/plugin.hpp>
#include <ranges>
#include <string>
#include <utility>
#include <vector>

#include "passes.hpp"

class TargetPropagation {
public:
    struct Options {
        float step = 0.0017F;
        float sigma = 0.084F;
        double feedback_lr = 2e-3;
        float gain = 1;
    };

    static void declare(ag::Declaration<Options>& trainer) {
        trainer.summary("Difference target propagation: targets go back through learned inverses");
        trainer.option("step", &Options::step, "How far the output's target is down its error")
            .above(0);
        trainer.option("sigma", &Options::sigma, "Deviation of the noise that trains the inverses")
            .above(0);
        trainer.option("feedback_lr", &Options::feedback_lr, "Rate of the inverses' Adam")
            .at_least(0);
        trainer.option("gain", &Options::gain, "Scale of the inverses' initial weights").above(0);
    }

    TargetPropagation(ag::Host& host, const ag::Network& net, const Options& options)
        : host_(host), net_(net), options_(options), adam_(ag::adam(options.feedback_lr)) {
        adam_.eps = 7.5e-6;  // as Meulemans and others (2020) tuned it
        for (const ag::Layer& layer : net.hidden()) {
            const std::string index = std::to_string(layer.index);
            hidden_.push_back({host.random_state("feedback." + index, layer.width,
                                                 net.after(layer).width, options.gain),
                               host.state("feedback_bias." + index, layer.width, 1)});
        }
    }

    void step(const ag::Batch& batch, arma::fmat& scores) {
        for (const ag::Layer& layer : net_.layers()) {
            apply(layer, input_of(layer, batch.inputs(), hidden_), output_of(layer, scores));
        }
        output_residual(host_, net_, batch, scores, gap_);
        gap_ *= options_.step;

        ag::Random random = host_.random("noise");
        for (const ag::Layer& layer : std::views::reverse(net_.layers())) {
            const arma::fmat& output = output_of(layer, scores);
            host_.assign(error_, 2 * batch.scale() * gap_);
            host_.scale_by_derivative(error_, output, activation_of(layer));
            if (layer.index > 0) {
                carry_gap(hidden_[layer.index - 1], output);
                train_inverse(hidden_[layer.index - 1], layer, random);
            }
            host_.learn(layer, error_, input_of(layer, batch.inputs(), hidden_));
        }
    }

private:
    // A hidden layer, and the inverse that leads back to it.
    struct Hidden {
        ag::Tensor weights;  // Q
        ag::Tensor bias;     // c
        arma::fmat output;
    };

    // Targets are for the last layer's Z, not for its probabilities.
    ag_activation activation_of(const ag::Layer& layer) const {
        return layer.index < hidden_.size() ? layer.activation : ag_activation{AG_IDENTITY};
    }

    arma::fmat& output_of(const ag::Layer& layer, arma::fmat& scores) {
        return layer.index < hidden_.size() ? hidden_[layer.index].output : scores;
    }

    void apply(const ag::Layer& layer, const arma::fmat& input, arma::fmat& output) const {
        host_.forward(output, layer.weights, layer.bias, input, activation_of(layer));
    }

    // S_below = g(A) - g(A - S) = t (1 - g^2) / (1 - g t), with g = g(A) and t = tanh(Q S)
    void carry_gap(const Hidden& below, const arma::fmat& output) {
        arma::fmat& g = inverted_;
        arma::fmat& t = scratch_;
        host_.forward(g, below.weights, below.bias, output, AG_TANH);
        host_.forward(t, below.weights, {}, gap_, AG_TANH);
        constexpr float tiny = 1e-20F;  // for 0 / 0, where both saturate
        host_.assign(gap_, t % (1 - arma::square(g)) / (1 - g % t + tiny));
    }

    // Q and c descend mean((g(layer(H)) - H)^2) / sigma^2, for H = A_below + noise.
    void train_inverse(const Hidden& below, const ag::Layer& layer, ag::Random& random) {
        arma::fmat& noisy = scratch_;
        noisy.set_size(arma::size(below.output));
        random.normal(noisy, options_.sigma);
        host_.assign(noisy, noisy + below.output);
        apply(layer, noisy, response_);

        arma::fmat& g = inverted_;
        host_.forward(g, below.weights, below.bias, response_, AG_TANH);
        const float factor = 2 / (options_.sigma * options_.sigma * static_cast<float>(g.n_elem));
        host_.assign(g, factor * (g - noisy) % (1 - arma::square(g)));
        ones_.ones(1, g.n_cols);
        host_.descend(below.weights, g, response_, &adam_);
        host_.descend(below.bias, g, ones_, &adam_);
    }

    ag::Host& host_;
    const ag::Network& net_;
    Options options_;
    ag_optimizer adam_;
    std::vector<Hidden> hidden_;
    arma::fmat gap_;
    arma::fmat error_;
    arma::fmat inverted_;
    arma::fmat response_;
    arma::fmat scratch_;
    arma::fmat ones_;
};
