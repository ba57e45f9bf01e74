// Direct feedback alignment (Nøkland, 2016): the output error reaches each hidden layer through a
// fixed random matrix. And the rules that build on it.
#include <altgrad/plugin.hpp>

class Dfa {
public:
    struct Options {
        float gain = 1;
    };

    template <class Declaration>
    static void declare(Declaration& trainer) {
        trainer.summary("Direct feedback alignment: a fixed random path from the output error");
        trainer.option("gain", &Options::gain, "Scale of the feedback weights").above(0);
    }

    Dfa(ag::Host& host, const ag::Network& net, const Options& options) : host_(host) {
        for (const ag::Layer& layer : net.hidden()) {
            const std::string name = "feedback." + std::to_string(layer.index);
            feedback_.push_back(host.random_state(name, layer.width, net.outputs(), options.gain));
        }
    }

    // out (width x samples) = B (width x outputs) E (outputs x samples)
    void signal(const ag::Batch& batch, const ag::Layer& layer, arma::fmat& out) {
        host_.multiply(out, feedback_[layer.index], batch.output_error());
    }

protected:
    ag::Host& host_;
    std::vector<ag::Tensor> feedback_;
};

// Waldo (2022): layer j of n learns at n sqrt(j) / sum_i sqrt(i) times the rate. It is the rate
// that is scaled, since scaling the signal would do nothing under Adam.
class WeightedDfa : public Dfa {
public:
    static void declare(ag::Declaration<Options>& trainer) {
        Dfa::declare(trainer);
        trainer.summary("Direct feedback alignment in which later layers learn faster");
    }

    WeightedDfa(ag::Host& host, const ag::Network& net, const Options& options)
        : Dfa(host, net, options) {
        const auto count = static_cast<double>(net.layers().size());
        const arma::vec roots = arma::sqrt(arma::regspace(1.0, count));
        for (const ag::Layer& layer : net.layers()) {
            host.set_rate(layer, roots[layer.index] / arma::mean(roots));
        }
    }
};

// Direct random target projection (Frenkel, Lefebvre and Bol, 2021): the targets stand in for the
// error, so a layer can learn before the forward pass has ended.
class Drtp : public Dfa {
public:
    static void declare(ag::Declaration<Options>& trainer) {
        Dfa::declare(trainer);
        trainer.summary("Direct random target projection: the targets stand in for the error");
    }

    Drtp(ag::Host& host, const ag::Network& net, const Options& options)
        : Dfa(host, net, options), net_(net) {
        if (net.activation() != AG_TANH && net.activation() != AG_SIGMOID) {
            host.log(
                "this rule's signal never fades, so unbounded units keep growing; under [model] "
                "set activation = \"tanh\"");
        }
    }

    // out = -r B Y, with Y of 0 and 1 for classes whatever the model's targets are
    void signal(const ag::Batch& batch, const ag::Layer& layer, arma::fmat& out) {
        targets_ = batch.targets();
        if (net_.classifies()) {
            targets_ = (targets_ - net_.target_off()) / (net_.target_on() - net_.target_off());
        }
        host_.multiply(out, feedback_[layer.index], targets_, {.alpha = -batch.scale()});
    }

private:
    const ag::Network& net_;
    arma::fmat targets_;
};

// Direct Kolen-Pollack (Webster, Choi and Ahn, 2020): each B learns as the output's weights would
// if they read its layer.
class Dkp : public Dfa {
public:
    struct Options : Dfa::Options {
        double feedback_lr = 1e-4;
        double feedback_gamma = 0.8;
        double feedback_decay = 1e-6;
    };

    static void declare(ag::Declaration<Options>& trainer) {
        Dfa::declare(trainer);
        trainer.summary("Direct Kolen-Pollack: direct feedback whose matrices learn");
        trainer.option("feedback_lr", &Options::feedback_lr, "Rate of the feedback weights' Adam")
            .at_least(0);
        trainer
            .option("feedback_gamma", &Options::feedback_gamma,
                    "Multiplies that rate after each epoch")
            .above(0)
            .at_most(1);
        trainer
            .option("feedback_decay", &Options::feedback_decay,
                    "Weight decay of the feedback weights")
            .at_least(0);
    }

    Dkp(ag::Host& host, const ag::Network& net, const Options& options)
        : Dfa(host, net, options), net_(net), options_(options) {}

    void after_step(const ag::Batch& batch) {
        ag_optimizer adam =
            ag::adam(options_.feedback_lr * std::pow(options_.feedback_gamma, batch.epoch()));
        adam.weight_decay = options_.feedback_decay;
        for (const ag::Layer& layer : net_.hidden()) {
            host_.descend(feedback_[layer.index], batch.output(layer), batch.output_error(), &adam);
        }
    }

private:
    const ag::Network& net_;
    Options options_;
};

AG_PLUGIN(ag::signal_trainer<Dfa>("dfa"), ag::signal_trainer<WeightedDfa>("dfa-weighted"),
          ag::signal_trainer<Drtp>("drtp"), ag::signal_trainer<Dkp>("dkp"))
