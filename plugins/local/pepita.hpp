// PEPITA (Dellaferrera and Kreiman, 2022): a second forward pass, on inputs nudged by the output
// error, takes the place of the backward one. A layer learns from how its two outputs differ.
#pragma once

#include <altgrad/plugin.hpp>
#include <cmath>
#include <vector>

#include "passes.hpp"

class Pepita {
public:
    struct Options {
        float gain = 0.05F;
        float dropout = 0.1F;
    };

    static void declare(ag::Declaration<Options>& trainer) {
        trainer.summary("PEPITA: a second forward pass, on inputs nudged by the error");
        trainer.option("gain", &Options::gain, "Scale of the error's projection onto the inputs")
            .above(0);
        trainer.option("dropout", &Options::dropout, "Share of hidden units dropped in both passes")
            .at_least(0)
            .below(1);
        trainer.optimizer(ag::sgd(0.01, 0.9));
    }

    Pepita(ag::Host& host, const ag::Network& net, const Options& options)
        : host_(host),
          net_(net),
          dropout_(options.dropout),
          masks_(net.hidden().size()),
          plain_(net.hidden().size()),
          nudged_(net.hidden().size()) {
        const float bound = options.gain * std::sqrt(6 / static_cast<float>(net.inputs()));
        projection_ = host.state("projection", net.inputs(), net.outputs(), [&](arma::fmat& f) {
            host.random("projection").uniform(f, -bound, bound);
        });
    }

    void step(const ag::Batch& batch, arma::fmat& scores) {
        draw_masks(batch.samples());
        forward(batch.inputs(), plain_, scores);
        output_residual(host_, net_, batch, scores, error_);

        host_.assign(inputs_, batch.inputs());
        host_.multiply(inputs_, projection_, error_, {.beta = 1});
        forward(inputs_, nudged_, error_);
        output_residual(host_, net_, batch, error_, error_);

        error_ *= batch.scale();
        host_.learn(net_.last(), error_, input_of(net_.last(), inputs_, nudged_));
        for (const ag::Layer& layer : net_.hidden()) {
            arma::fmat& difference = plain_[layer.index].output;
            host_.assign(difference, batch.scale() * (difference - nudged_[layer.index].output));
            host_.learn(layer, difference, input_of(layer, inputs_, nudged_));
        }
    }

private:
    struct Hidden {
        arma::fmat output;
    };

    void draw_masks(std::uint64_t samples) {
        if (dropout_ == 0) {
            return;
        }
        ag::Random random = host_.random("dropout");
        for (const ag::Layer& layer : net_.hidden()) {
            masks_[layer.index].set_size(layer.width, samples);
            random.uniform(masks_[layer.index], 0, 1);
        }
    }

    void forward(const arma::fmat& inputs, std::vector<Hidden>& pass, arma::fmat& scores) const {
        const float kept = 1 / (1 - dropout_);
        for (const ag::Layer& layer : net_.hidden()) {
            arma::fmat& output = pass[layer.index].output;
            host_.forward(output, layer, input_of(layer, inputs, pass));
            const arma::fmat& mask = masks_[layer.index];
            host_.for_each_element(mask, [&](arma::uword i) {
                output[i] *= kept * static_cast<float>(mask[i] >= dropout_);
            });
        }
        host_.preactivate(scores, net_.last(), input_of(net_.last(), inputs, pass));
    }

    ag::Host& host_;
    const ag::Network& net_;
    float dropout_;
    ag::Tensor projection_;          // F: inputs x outputs
    std::vector<arma::fmat> masks_;  // a unit whose draw is below dropout_ is dropped
    std::vector<Hidden> plain_;
    std::vector<Hidden> nudged_;
    arma::fmat inputs_;
    arma::fmat error_;
};
