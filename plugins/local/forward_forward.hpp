// Forward-Forward (Hinton, 2022), in Löwe's form. A sample goes in with its label and with a wrong
// one, and each hidden layer learns to be more active for the first. Layers hand on only the
// direction of their activity. A softmax readout, fed by a third copy with a neutral label, makes
// the predictions; the network's own last layer is unused.
//
// The three copies go through side by side, as columns [neutral | right | wrong].
#pragma once

#include <algorithm>
#include <altgrad/plugin.hpp>
#include <cmath>
#include <stdexcept>
#include <string>
#include <vector>

#include "passes.hpp"

class ForwardForward {
public:
    struct Options {
        std::string label = "append";
        float peer = 0.03F;
    };

    static void declare(ag::Declaration<Options>& trainer) {
        trainer.summary("Forward-Forward: each layer tells right labels from wrong ones");
        trainer
            .option("label", &Options::label,
                    "Where the label goes: into extra inputs, or over the first ones")
            .one_of({"append", "overwrite"});
        trainer.option("peer", &Options::peer, "Pull of each unit's mean activity to its layer's")
            .at_least(0);
    }

    static void check(const ag::Network& net, const Options& options) {
        const auto require = [](bool holds, const char* reason) {
            if (!holds) {
                throw std::invalid_argument(reason);
            }
        };
        require(net.classifies() && net.outputs() > 1,
                "it tells right classes from wrong ones; for regression use trainer = \"bp\"");
        require(!net.hidden().empty(),
                "only its hidden layers learn; under [model] set hidden = [500, 500]");
        require(net.activation() == AG_RELU,
                "it measures the activity of relu units; under [model] set activation = \"relu\"");
        require(net.last().activation == AG_SOFTMAX,
                "it predicts through a softmax; under [model] set output = \"softmax\"");
        require(options.label == "append" || net.inputs() > net.outputs(),
                "the label would overwrite every input; set options = { label = \"append\" }");
    }

    ForwardForward(ag::Host& host, const ag::Network& net, const Options& options)
        : host_(host),
          net_(net),
          peer_(options.peer),
          first_read_(net.hidden().size() > 1 ? 1 : 0) {
        std::uint64_t features = 0;
        for (const ag::Layer& layer : net.hidden()) {
            hidden_.push_back({host.state("activity." + std::to_string(layer.index), layer.width, 1,
                                          [](arma::fmat& mean) { mean.fill(0.5F); })});
            features += layer.index >= first_read_ ? layer.width : 0;
        }
        readout_ = host.state("readout", net.outputs(), features);
        if (options.label == "append") {
            const ag::Layer& first = net.layer(0);
            label_weights_ = host.state("label", first.width, net.outputs(), [&](arma::fmat& w) {
                host.random("label").normal(w, arma::stddev(arma::vectorise(first.weights.read())));
            });
        }
    }

    void step(const ag::Batch& batch, arma::fmat& scores) {
        code_labels(batch);
        forward(batch.inputs(), scores);
        for (const ag::Layer& layer : net_.hidden()) {
            find_error(hidden_[layer.index], batch);
            host_.learn(layer, error_, labelled(input_of(layer, inputs_, hidden_)));
            if (layer.index == 0 && label_weights_) {
                host_.descend(label_weights_, error_, labelled(labels_));
            }
        }
        ag_optimizer faster = batch.optimizer();
        faster.lr *= 10;
        faster.weight_decay *= 10;
        host_.loss(error_, scores, batch);
        host_.descend(readout_, error_, features_, &faster);
    }

    void predict(const arma::fmat& inputs, arma::fmat& scores) {
        labels_.set_size(net_.outputs(), inputs.n_cols);
        labels_.fill(1 / static_cast<float>(net_.outputs()));
        forward(inputs, scores);
    }

private:
    struct Hidden {
        ag::Tensor mean_activity;  // m: a running mean, under right labels
        arma::fmat activity;       // A
        arma::fmat output;         // A over its root mean square
        arma::fvec goodness;       // each column's sum of squares
    };

    static arma::fmat columns(const arma::fmat& matrix, arma::uword first, arma::uword count) {
        return {const_cast<float*>(matrix.colptr(first)), matrix.n_rows, count, false, true};
    }

    // The copies with a right or a wrong label, in place.
    static arma::fmat labelled(const arma::fmat& copies) {
        return columns(copies, copies.n_cols / 3, 2 * copies.n_cols / 3);
    }

    static float normalizer(float sum_of_squares, arma::uword count) {
        return 1 / (std::sqrt(sum_of_squares / static_cast<float>(count)) + 1e-8F);
    }

    void code_labels(const ag::Batch& batch) {
        const arma::uword samples = batch.samples();
        const arma::uword classes = net_.outputs();
        draws_.set_size(samples);
        host_.random("wrong").uniform(draws_, 0, static_cast<float>(classes - 1));
        labels_.zeros(classes, 3 * samples);
        labels_.head_cols(samples).fill(1 / static_cast<float>(classes));
        for (arma::uword col = 0; col < samples; ++col) {
            const auto right = static_cast<arma::uword>(batch.labels()[col]);
            const arma::uword skipped =
                std::min(static_cast<arma::uword>(draws_[col]), classes - 2);
            labels_(right, samples + col) = 1;
            labels_((right + 1 + skipped) % classes, (2 * samples) + col) = 1;
        }
    }

    // A copy of the samples for each set of labels, normalized together with them.
    void join_labels(const arma::fmat& samples) {
        inputs_.set_size(samples.n_rows, labels_.n_cols);
        host_.for_each_column(inputs_, [&](arma::uword col) {
            arma::fvec input = inputs_.unsafe_col(col);
            arma::fvec label = labels_.unsafe_col(col);
            input = samples.col(col % samples.n_cols);
            float factor = 0;
            if (label_weights_) {
                factor = normalizer(arma::dot(input, input) + arma::dot(label, label),
                                    input.n_elem + label.n_elem);
            } else {
                input.head(label.n_elem) = label;
                factor = normalizer(arma::dot(input, input), input.n_elem);
            }
            input *= factor;
            label *= factor;
        });
    }

    void forward(const arma::fmat& samples, arma::fmat& scores) {
        join_labels(samples);
        features_.set_size(readout_.cols(), samples.n_cols);
        arma::uword row = 0;
        for (const ag::Layer& layer : net_.hidden()) {
            Hidden& units = hidden_[layer.index];
            if (layer.index == 0 && label_weights_) {
                host_.preactivate(units.activity, layer, inputs_);
                host_.multiply(units.activity, label_weights_, labels_, {.beta = 1});
                host_.activate(units.activity, units.activity, AG_RELU);
            } else {
                host_.forward(units.activity, layer, input_of(layer, inputs_, hidden_));
            }
            normalize(units);
            if (layer.index >= first_read_) {
                features_.rows(row, row + layer.width - 1) = units.output.head_cols(samples.n_cols);
                row += layer.width;
            }
        }
        host_.multiply(scores, readout_, features_);
    }

    void normalize(Hidden& units) const {
        units.output.set_size(arma::size(units.activity));
        units.goodness.set_size(units.activity.n_cols);
        host_.for_each_column(units.activity, [&](arma::uword col) {
            const arma::fvec activity = units.activity.unsafe_col(col);
            units.goodness[col] = arma::dot(activity, activity);
            units.output.unsafe_col(col) =
                activity * normalizer(units.goodness[col], activity.n_elem);
        });
    }

    // D = r (sigmoid(goodness - width) - t) A, with t = 1 for right labels, which also get the
    // pull of their peers. There is no f', so that pull revives dead units.
    void find_error(Hidden& units, const ag::Batch& batch) {
        const arma::uword samples = batch.samples();
        const auto width = static_cast<float>(units.activity.n_rows);
        arma::fmat& mean = units.mean_activity.write();
        pull_ = arma::sum(columns(units.activity, samples, samples), 1);
        mean = 0.9F * mean + (0.1F / static_cast<float>(samples)) * pull_;
        pull_ = (0.2F * batch.scale() * peer_ / width) * (mean - arma::accu(mean) / width);

        error_.set_size(units.activity.n_rows, 2 * samples);
        host_.for_each_column(error_, [&](arma::uword col) {
            const float t = col < samples ? 1 : 0;
            const float belief = 1 / (1 + std::exp(width - units.goodness[samples + col]));
            error_.unsafe_col(col) =
                batch.scale() * (belief - t) * units.activity.unsafe_col(samples + col) + t * pull_;
        });
    }

    ag::Host& host_;
    const ag::Network& net_;
    float peer_;
    std::uint32_t first_read_;  // the readout skips the first layer, unless it is alone
    std::vector<Hidden> hidden_;
    ag::Tensor readout_;
    ag::Tensor label_weights_;  // false under label = "overwrite"
    arma::fmat labels_;
    arma::fmat inputs_;
    arma::fmat features_;
    arma::fmat error_;
    arma::fvec draws_;
    arma::fvec pull_;
};
