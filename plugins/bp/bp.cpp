// Backpropagation (Rumelhart, Hinton and Williams, 1986): the error goes back through the
// transpose of the weights that it came forward through.
#include <altgrad/plugin.hpp>

class Bp {
public:
    struct Options {};

    static void declare(ag::Declaration<Options>& trainer) { trainer.summary("Backpropagation"); }

    Bp(ag::Host& host, const ag::Network& net, const Options& /*options*/)
        : host_(host), net_(net) {}

    void signal(const ag::Batch& batch, const ag::Layer& layer, arma::fmat& out) {
        const ag::Layer& next = net_.after(layer);
        host_.multiply(out, next.weights.t(), batch.error(next));
    }

private:
    ag::Host& host_;
    const ag::Network& net_;
};

AG_PLUGIN(ag::signal_trainer<Bp>("bp"))
