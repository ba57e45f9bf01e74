// Direct feedback alignment (Nøkland, 2016): the output error reaches each hidden layer through a
// fixed random matrix.
#include <altgrad/plugin.hpp>

class Dfa {
public:
    struct Options {
        float gain = 1;
    };

    static void declare(ag::Declaration<Options>& trainer) {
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

private:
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

AG_PLUGIN(ag::signal_trainer<Dfa>("dfa"), ag::signal_trainer<WeightedDfa>("dfa-weighted"))
