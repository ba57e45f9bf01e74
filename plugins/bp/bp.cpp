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

// The floor for every other rule: what the last layer learns from the initial features.
class Shallow : public Bp {
public:
    static void declare(ag::Declaration<Options>& trainer) {
        trainer.summary("Only the last layer learns: the floor for the other rules");
    }

    Shallow(ag::Host& host, const ag::Network& net, const Options& options)
        : Bp(host, net, options) {
        for (const ag::Layer& layer : net.hidden()) {
            host.set_rate(layer, 0);
        }
    }
};

AG_PLUGIN(ag::signal_trainer<Bp>("bp"), ag::signal_trainer<Shallow>("shallow"))
