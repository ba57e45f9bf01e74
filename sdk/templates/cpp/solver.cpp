// Least squares, to start from: the hidden layers stay as they are, and the last layer's weights
// solve W (A A' + ridge n I) = Y A', for its inputs A and n samples. Samples are columns.
#include <altgrad/plugin.hpp>

class Rule {
public:
    struct Options {
        double ridge = 1e-4;
    };

    static void declare(ag::Declaration<Options>& trainer) {
        trainer.summary("Least squares for the last layer");
        trainer.option("ridge", &Options::ridge, "Penalty on the weights' squares").above(0);
    }

    Rule(ag::Host& host, const ag::Network& net, const Options& options)
        : host_(host), net_(net), options_(options) {}

    // The training set comes in chunks, so memory does not grow with it.
    void solve(std::uint64_t /*pass*/) {
        const ag::Layer& last = net_.last();
        const auto samples = static_cast<double>(net_.samples());
        arma::mat gram(last.inputs, last.inputs);
        arma::mat cross(last.inputs, last.width);
        for (std::uint64_t first = 0; first < net_.samples(); first += chunk_size) {
            host_.progress(static_cast<double>(first) / samples);
            const ag::Batch& chunk = host_.read(last, first, chunk_size);
            host_.multiply(gram, chunk.input(last), chunk.input(last).t(), {.beta = 1});
            host_.multiply(cross, chunk.input(last), chunk.targets().t(), {.beta = 1});
        }
        gram.diag() += options_.ridge * samples;
        const arma::mat weights = arma::inv_sympd(gram) * cross;
        last.weights.write() = arma::conv_to<arma::fmat>::from(weights.t());
        if (last.bias) {
            last.bias.write().zeros();
        }
    }

private:
    static constexpr std::uint64_t chunk_size = 1024;

    ag::Host& host_;
    const ag::Network& net_;
    Options options_;
};

AG_PLUGIN(ag::solver_trainer<Rule>("@NAME@"))
