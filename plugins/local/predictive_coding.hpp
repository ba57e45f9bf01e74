// Predictive coding (Whittington and Bogacz, 2017): each hidden layer has values V of its own,
// which relax until they balance the prediction from below against the error from above. The
// weights then learn from what is left of each layer's prediction error, D = U - V.
#pragma once

#include <altgrad/plugin.hpp>
#include <stdexcept>
#include <string>
#include <vector>

#include "passes.hpp"

class PredictiveCoding {
public:
    struct Options {
        std::uint64_t steps = 20;
        float rate = 0.1F;
    };

    static void declare(ag::Declaration<Options>& trainer) {
        trainer.summary("Predictive coding: activities relax, then weights learn locally");
        trainer.option("steps", &Options::steps, "Relaxation steps for each batch")
            .at_least(1)
            .at_most(10000);
        trainer.option("rate", &Options::rate, "Size of a relaxation step").above(0);
    }

    static void check(const ag::Network& net, const Options& options) {
        if (options.steps < net.hidden().size()) {
            const std::string needed = std::to_string(net.hidden().size());
            throw std::invalid_argument(
                "the error moves one layer a step, so it would not reach the first of " + needed +
                " hidden layers; set options = { steps = " + needed + " } or more");
        }
    }

    PredictiveCoding(ag::Host& host, const ag::Network& net, const Options& options)
        : host_(host), net_(net), options_(options), layers_(net.layers().size()) {}

    void step(const ag::Batch& batch, arma::fmat& scores) {
        start(batch, scores);
        // Layers that the error has not reached yet are at rest, and cost nothing.
        std::size_t first = net_.hidden().size();
        for (std::uint64_t count = 0; count < options_.steps && !net_.hidden().empty(); ++count) {
            first -= first > 0 ? 1 : 0;
            relax(first);
            update_errors(batch, first);
        }
        for (const ag::Layer& layer : net_.layers()) {
            arma::fmat& error = layers_[layer.index].error;
            host_.assign(error, batch.scale() * error);
            host_.learn(layer, error, input_of(layer, batch.inputs(), layers_));
        }
    }

private:
    struct Units {
        arma::fmat prediction;  // U
        arma::fmat value;       // V
        arma::fmat output;      // f(V)
        arma::fmat error;       // D
    };

    void start(const ag::Batch& batch, arma::fmat& scores) {
        for (const ag::Layer& layer : net_.hidden()) {
            Units& units = layers_[layer.index];
            host_.preactivate(units.prediction, layer, input_of(layer, batch.inputs(), layers_));
            host_.assign(units.value, units.prediction);
            host_.activate(units.output, units.value, layer.activation);
            units.error.zeros(arma::size(units.value));
        }
        host_.preactivate(scores, net_.last(), input_of(net_.last(), batch.inputs(), layers_));
        output_residual(host_, net_, batch, scores, layers_.back().error);
    }

    // V += rate (D - f'(V) * W' D above), for all layers from `first` at once
    void relax(std::size_t first) {
        for (const ag::Layer& layer : net_.hidden().subspan(first)) {
            Units& units = layers_[layer.index];
            const ag::Layer& next = net_.after(layer);
            host_.multiply(from_above_, next.weights.t(), layers_[next.index].error);
            host_.scale_by_derivative(from_above_, units.output, layer.activation);
            host_.assign(units.value, units.value + options_.rate * (units.error - from_above_));
            host_.activate(units.output, units.value, layer.activation);
        }
    }

    void update_errors(const ag::Batch& batch, std::size_t first) {
        for (const ag::Layer& layer : net_.hidden().subspan(first)) {
            Units& units = layers_[layer.index];
            host_.assign(units.error, units.prediction - units.value);
            host_.preactivate(layers_[layer.index + 1].prediction, net_.after(layer), units.output);
        }
        output_residual(host_, net_, batch, layers_.back().prediction, layers_.back().error);
    }

    ag::Host& host_;
    const ag::Network& net_;
    Options options_;
    std::vector<Units> layers_;
    arma::fmat from_above_;
};
