// Direct feedback alignment, to start from: the output error reaches each hidden layer through a
// fixed random matrix. The host does the rest of the step. Samples are columns.
#include <altgrad/plugin.hpp>

class Rule {
public:
    struct Options {
        float gain = 1;
    };

    static void declare(ag::Declaration<Options>& trainer) {
        trainer.summary("The output error, through a fixed random matrix");
        trainer.option("gain", &Options::gain, "Scale of the feedback weights").above(0);
    }

    Rule(ag::Host& host, const ag::Network& net, const Options& options) : host_(host) {
        for (const ag::Layer& layer : net.hidden()) {
            const std::string name = "feedback." + std::to_string(layer.index);
            feedback_.push_back(host.random_state(name, layer.width, net.outputs(), options.gain));
        }
    }

    // The error at a hidden layer, before f': out (width x samples) = B E
    void signal(const ag::Batch& batch, const ag::Layer& layer, arma::fmat& out) {
        host_.multiply(out, feedback_[layer.index], batch.output_error());
    }

private:
    ag::Host& host_;
    std::vector<ag::Tensor> feedback_;  // B: the host holds and saves them
};

AG_PLUGIN(ag::signal_trainer<Rule>("@NAME@"))
