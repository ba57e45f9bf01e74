// Feedback alignment: the error goes back a layer at a time, through matrices that are not the
// forward weights.
#include <altgrad/plugin.hpp>

// Lillicrap, Cownden, Tweed and Akerman (2016): fixed random matrices.
class Fa {
public:
    struct Options {
        float gain = 1;
    };

    static void declare(ag::Declaration<Options>& trainer) {
        trainer.summary("Feedback alignment: fixed random matrices in place of the transposes");
        trainer.option("gain", &Options::gain, "Scale of the feedback weights").above(0);
    }

    Fa(ag::Host& host, const ag::Network& net, const Options& options) : host_(host), net_(net) {
        for (const ag::Layer& layer : net.hidden()) {
            const std::string name = "feedback." + std::to_string(layer.index);
            feedback_.push_back(
                host.random_state(name, layer.width, net.after(layer).width, options.gain));
        }
    }

    void signal(const ag::Batch& batch, const ag::Layer& layer, arma::fmat& out) {
        host_.multiply(out, feedback_[layer.index], batch.error(net_.after(layer)));
    }

private:
    ag::Host& host_;
    const ag::Network& net_;
    std::vector<ag::Tensor> feedback_;
};

// Liao, Leibo and Poggio (2016): the signs of the forward weights, taken anew at each step.
class FaSign {
public:
    struct Options {
        std::string scale = "mean";
    };

    static void declare(ag::Declaration<Options>& trainer) {
        trainer.summary("Feedback through the signs of the forward weights");
        trainer
            .option("scale", &Options::scale,
                    "Size of the feedback: the layer's mean |W|, or one, which grows with depth")
            .one_of({"mean", "one"});
    }

    FaSign(ag::Host& host, const ag::Network& net, const Options& options)
        : host_(host), net_(net), by_mean_(options.scale == "mean") {}

    void signal(const ag::Batch& batch, const ag::Layer& layer, arma::fmat& out) {
        const ag::Layer& next = net_.after(layer);
        const arma::fmat& weights = next.weights.read();
        signs_ = arma::sign(weights);
        const float scale =
            by_mean_ ? arma::dot(weights, signs_) / static_cast<float>(weights.n_elem) : 1;
        host_.multiply(out, signs_.t(), batch.error(next), {.alpha = scale});
    }

private:
    ag::Host& host_;
    const ag::Network& net_;
    bool by_mean_;
    arma::fmat signs_;
};

AG_PLUGIN(ag::signal_trainer<Fa>("fa"), ag::signal_trainer<FaSign>("fa-sign"))
