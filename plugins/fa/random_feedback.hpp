// Feedback matrices that start random, and stay so or learn to follow the forward weights.
#pragma once

#include <altgrad/plugin.hpp>
#include <string>
#include <vector>

inline std::string feedback_name(const ag::Layer& layer) {
    return "feedback." + std::to_string(layer.index);
}

// Lillicrap, Cownden, Tweed and Akerman (2016): fixed random matrices.
class Fa {
public:
    struct Options {
        float gain = 1;
    };

    template <class Declaration>
    static void declare(Declaration& trainer) {
        trainer.summary("Feedback alignment: fixed random matrices in place of the transposes");
        trainer.option("gain", &Options::gain, "Scale of the feedback weights").above(0);
    }

    Fa(ag::Host& host, const ag::Network& net, const Options& options) : host_(host), net_(net) {
        for (const ag::Layer& layer : net.hidden()) {
            feedback_.push_back(host.random_state(feedback_name(layer), layer.width,
                                                  net.after(layer).width, options.gain));
        }
    }

    void signal(const ag::Batch& batch, const ag::Layer& layer, arma::fmat& out) {
        host_.multiply(out, feedback_[layer.index], batch.error(net_.after(layer)));
    }

protected:
    ag::Host& host_;
    const ag::Network& net_;
    std::vector<ag::Tensor> feedback_;  // B, shaped as the next layer's W'
};

// Kolen and Pollack (1994), as revived by Akrout and others (2019): B takes the same steps as W',
// so weight decay wears away the difference that they started with.
class KolenPollack : public Fa {
public:
    using Fa::Fa;

    static void declare(ag::Declaration<Options>& trainer) {
        Fa::declare(trainer);
        trainer.summary("Kolen-Pollack: feedback matrices take the forward weights' updates");
    }

    void after_step(const ag::Batch& batch) {
        for (const ag::Layer& layer : net_.hidden()) {
            const ag::Layer& next = net_.after(layer);
            host_.descend(feedback_[layer.index], batch.input(next), batch.error(next));
        }
    }
};

// Akrout, Wilson, Humphreys, Lillicrap and Tweed (2019): noise N goes through a layer, and B moves
// by its correlation with the response R, which is proportional to W' on average.
class WeightMirror : public Fa {
public:
    struct Options : Fa::Options {
        std::uint64_t warmup = 468;
        std::uint64_t rows = 128;
        float noise = 0.05F;
        float decay = 0;
        float rate = 0.01F;
    };

    static void declare(ag::Declaration<Options>& trainer) {
        Fa::declare(trainer);
        trainer.summary("Weight mirror: feedback matrices learn the forward weights from noise");
        trainer.option("warmup", &Options::warmup, "Mirror steps before the first batch");
        trainer.option("rows", &Options::rows, "Samples of noise in a mirror step")
            .at_least(1)
            .at_most(65536);
        trainer.option("noise", &Options::noise, "The noise is uniform within this bound").above(0);
        trainer.option("decay", &Options::decay, "Share of the feedback lost in a mirror step")
            .at_least(0)
            .at_most(1);
        trainer.option("rate", &Options::rate, "Learning rate of a mirror step").above(0);
    }

    WeightMirror(ag::Host& host, const ag::Network& net, const Options& options)
        : Fa(host, net, options), options_(options) {
        if (!feedback_.empty() && feedback_.front().is_new()) {
            ag::Random random = host.random("mirror");
            for (std::uint64_t done = 0; done < options.warmup; ++done) {
                host.progress(static_cast<double>(done) / static_cast<double>(options.warmup));
                mirror(random);
            }
        }
    }

    void after_step(const ag::Batch& /*batch*/) {
        ag::Random random = host_.random("mirror");
        mirror(random);
    }

private:
    void mirror(ag::Random& random) {
        for (const ag::Layer& layer : net_.hidden()) {
            const ag::Layer& next = net_.after(layer);
            noise_.set_size(layer.width, options_.rows);
            random.uniform(noise_, -options_.noise, options_.noise);
            host_.forward(response_, next.weights, next.bias, noise_, net_.activation());
            host_.multiply(feedback_[layer.index], noise_, response_.t(),
                           {.alpha = options_.rate, .beta = 1 - options_.decay});
        }
    }

    Options options_;
    arma::fmat noise_;
    arma::fmat response_;
};
