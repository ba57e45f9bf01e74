// Subspace rotation (Lin, Yeap and Kiringa, "Beyond Gradient"): each layer's weights are rotated,
// on the side of their inputs ("left") or their outputs ("right"), towards the least-squares fit
// of targets walked back from the output. Their singular values never change.
//
// With samples as rows and W as inputs x outputs, as in the paper:
//
//     left:  W <- polar(pinv(A) T W') W        right:  W <- W polar(pinv(A W) T)
//
// A sample's target depends on its class alone, so both matrices have a rank of at most the number
// of classes, and follow from the layer's normal equations.
#pragma once

#include <algorithm>
#include <altgrad/plugin.hpp>
#include <array>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>

#include "normal_equations.hpp"
#include "rotation.hpp"

enum class Side { left, right };

template <Side... Order>
class SubspaceRotation {
public:
    struct Options {
        std::uint64_t passes = 1;
        std::string interleave = "layer";
        std::string completion = "random";
        bool orthogonalize = false;
        double ridge = 0;
    };

    static void declare(ag::Declaration<Options>& trainer) {
        const bool left_first = sides[0] == Side::left;
        if (sides.size() == 1) {
            trainer.summary(left_first ? "Subspace rotation on each layer's input side"
                                       : "Subspace rotation on each layer's output side");
        } else {
            trainer.summary(left_first
                                ? "Subspace rotation on the input side, then the output side"
                                : "Subspace rotation on the output side, then the input side");
        }
        trainer.option("passes", &Options::passes, "Sweeps over the layers").at_least(1);
        trainer
            .option("interleave", &Options::interleave,
                    "With two sides: both at each layer in turn, or a whole sweep of each")
            .one_of({"layer", "sweep"});
        trainer
            .option("completion", &Options::completion,
                    "The part of a rotation that the data leaves open: random, or nearest to none")
            .one_of({"random", "nearest"});
        trainer.option("orthogonalize", &Options::orthogonalize,
                       "First make the weights orthogonal, which repairs a bad start");
        trainer
            .option("ridge", &Options::ridge,
                    "Added to the Gram matrix's diagonal, relative to its mean")
            .at_least(0);
    }

    static void check(const ag::Network& net, const Options& /*options*/) {
        if (!net.classifies()) {
            throw std::invalid_argument(
                "it rotates towards classes; for regression use trainer = \"ridge\" or \"bp\"");
        }
        if (net.activation() == AG_RELU && !net.hidden().empty()) {
            throw std::invalid_argument(
                "it walks targets back through the activation, and relu has no inverse; under "
                "[model] set activation = \"tanh\" (or \"sigmoid\" or \"leaky_relu\")");
        }
    }

    // The first layer's equations are kept while each later one's are made, and a rotation works
    // on two f64 copies of the weights.
    static double memory(const ag::Network& net, const Options& /*options*/) {
        double most = 0;
        for (const ag::Layer& layer : net.layers()) {
            const double copies =
                2 * sizeof(double) * static_cast<double>(layer.inputs * layer.width);
            most = std::max(most, copies + (layer.index > 0 ? equations_bytes(net, layer) : 0));
        }
        return equations_bytes(net, net.layer(0)) + most;
    }

    SubspaceRotation(ag::Host& host, const ag::Network& net, const Options& options)
        : host_(host), net_(net), options_(options) {
        if (sides.size() == 1 && sides[0] == Side::right) {
            host.log(
                "alone, the output side fits poorly after a wide layer; trainer = \"rsra-lsra\" "
                "rotates on both");
        }
        if (options.ridge == 0 && has_few_samples(net, net.last())) {
            host.log(
                "with so few samples a unit it fits their noise; options = { ridge = 1e-6 } "
                "usually does better on new data");
        }
    }

    std::uint64_t passes() const { return options_.passes; }

    void solve(std::uint64_t pass) {
        if (pass == 0 && options_.orthogonalize) {
            for (const ag::Layer& layer : net_.layers()) {
                layer.weights.write() =
                    arma::conv_to<arma::fmat>::from(Svd(in_f64(layer.weights)).polar());
            }
        }
        ag::Random random = host_.random("completion");
        const std::size_t sweeps = options_.interleave == "sweep" ? sides.size() : 1;
        const std::size_t layers = net_.layers().size();
        for (std::size_t visit = 0; visit < sweeps * layers; ++visit) {
            const auto progress = [&](double done) {
                host_.progress((static_cast<double>(visit) + done) /
                               static_cast<double>(sweeps * layers));
            };
            const ag::Layer& layer = net_.layer(visit % layers);
            const NormalEquations& equations = equations_of(layer, progress);
            const arma::mat targets = targets_of(layer);
            for (const Side side :
                 std::span(sides).subspan(visit / layers, sides.size() / sweeps)) {
                rotate(side, layer, equations, targets, random);
            }
            later_.reset();
        }
    }

private:
    static constexpr std::array sides{Order...};

    static arma::mat in_f64(const ag::Tensor& tensor) {
        return arma::conv_to<arma::mat>::from(tensor.read());
    }

    // The first layer's inputs never change, and a resumed run sums them to the same bits.
    const NormalEquations& equations_of(const ag::Layer& layer,
                                        const std::function<void(double)>& progress) {
        std::optional<NormalEquations>& kept = layer.index == 0 ? first_ : later_;
        if (!kept) {
            kept.emplace(normal_equations(host_, net_, layer, {.ridge = options_.ridge}, progress));
        }
        return *kept;
    }

    // Column c is what the layer's weights should make of an input of class c.
    arma::mat targets_of(const ag::Layer& layer) const {
        arma::mat targets;
        if (layer.index == net_.last().index) {
            targets = class_targets(net_);
        } else {
            const ag::Layer& next = net_.after(layer);
            arma::fmat back =
                next.weights.read().t() * arma::conv_to<arma::fmat>::from(targets_of(next));
            host_.invert(back, back, layer.activation);
            targets = arma::conv_to<arma::mat>::from(back);
        }
        if (layer.bias) {
            targets.each_col() -= in_f64(layer.bias);
        }
        return targets;
    }

    void rotate(Side side, const ag::Layer& layer, const NormalEquations& equations,
                const arma::mat& targets, ag::Random& random) const {
        const Cholesky& gram = equations.gram;
        const arma::mat weights = in_f64(layer.weights);
        if (side == Side::left) {
            turn(layer.weights.write(), {gram.solve(equations.cross), weights.t() * targets},
                 random);
        } else {
            // G's root stands in for the samples: it has the same least-squares solutions.
            const arma::mat fit =
                least_squares(gram.times_root(weights), gram.solve_root(equations.cross));
            arma::fmat transposed = layer.weights.read().t();
            turn(transposed, {targets, fit}, random);
            layer.weights.write() = transposed.t();
        }
    }

    void turn(arma::fmat& rows, const Rotation& rotation, ag::Random& random) const {
        if (options_.completion == "random") {
            rotation.apply_random(host_, rows, random);
        } else {
            rotation.apply_nearest(rows);
        }
    }

    ag::Host& host_;
    const ag::Network& net_;
    Options options_;
    std::optional<NormalEquations> first_;
    std::optional<NormalEquations> later_;
};
