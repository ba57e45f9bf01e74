// The extreme learning machine (Huang, Zhu and Siew, 2006): the hidden layers stay as they are,
// and the last layer is the ridge regression of the targets on its inputs.
#pragma once

#include <altgrad/plugin.hpp>

#include "normal_equations.hpp"

class Ridge {
public:
    struct Options {
        double ridge = 1e-6;
    };

    static void declare(ag::Declaration<Options>& trainer) {
        trainer.summary("Ridge regression for the last layer, on fixed hidden layers");
        trainer
            .option("ridge", &Options::ridge,
                    "Added to the Gram matrix's diagonal, relative to its mean")
            .at_least(0);
    }

    static double memory(const ag::Network& net, const Options& /*options*/) {
        return equations_bytes(net, net.last());
    }

    Ridge(ag::Host& host, const ag::Network& net, const Options& options)
        : host_(host), net_(net), ridge_(options.ridge) {}

    // W (A A' + lambda I) = Y A'. A bias takes up the means, and is not shrunk.
    void solve(std::uint64_t /*pass*/) {
        const ag::Layer& last = net_.last();
        const NormalEquations equations = normal_equations(
            host_, net_, last, {.centred = static_cast<bool>(last.bias), .ridge = ridge_},
            [&](double done) { host_.progress(done); });
        const arma::mat coding =
            net_.classifies() ? class_targets(net_) : arma::eye(last.width, last.width);
        const arma::mat weights = coding * equations.gram.solve(equations.cross).t();
        last.weights.write() = arma::conv_to<arma::fmat>::from(weights);
        if (last.bias) {
            last.bias.write() = arma::conv_to<arma::fmat>::from(coding * equations.target_mean -
                                                                weights * equations.input_mean);
        }
    }

private:
    ag::Host& host_;
    const ag::Network& net_;
    double ridge_;
};
