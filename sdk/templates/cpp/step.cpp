// Local errors, to start from: each hidden layer learns to make a fixed random readout of its own
// output right, and no error passes between layers. Samples are columns.
#include <altgrad/plugin.hpp>

class Rule {
public:
    struct Options {
        float gain = 1;
    };

    static void declare(ag::Declaration<Options>& trainer) {
        trainer.summary("Each layer learns from the error of its own fixed readout");
        trainer.option("gain", &Options::gain, "Scale of the readouts' weights").above(0);
    }

    Rule(ag::Host& host, const ag::Network& net, const Options& options)
        : host_(host), net_(net), outputs_(net.hidden().size()) {
        for (const ag::Layer& layer : net.hidden()) {
            const std::string name = "readout." + std::to_string(layer.index);
            readouts_.push_back(host.random_state(name, net.outputs(), layer.width, options.gain));
        }
    }

    // Learns from one batch, and leaves the last layer's Z from before that in `scores`.
    void step(const ag::Batch& batch, arma::fmat& scores) {
        const arma::fmat* input = &batch.inputs();
        for (const ag::Layer& layer : net_.hidden()) {
            const ag::Tensor& readout = readouts_[layer.index];
            arma::fmat& output = outputs_[layer.index];
            host_.forward(output, layer, *input);
            host_.multiply(scores, readout, output);
            host_.loss(error_, scores, batch);
            host_.multiply(signal_, readout.t(), error_);
            host_.scale_by_derivative(signal_, output, layer.activation);
            host_.learn(layer, signal_, *input);
            input = &output;
        }
        host_.preactivate(scores, net_.last(), *input);
        host_.loss(error_, scores, batch);
        host_.learn(net_.last(), error_, *input);
    }

private:
    ag::Host& host_;
    const ag::Network& net_;
    std::vector<ag::Tensor> readouts_;  // the host holds and saves them

    // Scratch, kept so that a step allocates nothing.
    std::vector<arma::fmat> outputs_;
    arma::fmat error_;
    arma::fmat signal_;
};

AG_PLUGIN(ag::step_trainer<Rule>("@NAME@"))
