// Backpropagation in mlpack, as a library for with_mlpack.py. It is built in the peers'
// environment.
#define ARMA_DONT_PRINT_FAST_MATH_WARNING
#include <mlpack/core.hpp>
#include <mlpack/methods/ann/ffn.hpp>
#include <mlpack/methods/ann/init_rules/glorot_init.hpp>
#include <mlpack/methods/ann/layer/layer_types.hpp>
#include <mlpack/methods/ann/loss_functions/negative_log_likelihood.hpp>

// One epoch over `rows` samples. `optimizer` is 0 for sgd, 1 for momentum and 2 for adam.
// Returns the seconds that the training took.
extern "C" double epoch(const std::size_t* widths, std::size_t layers, float* inputs, float* labels,
                        std::size_t rows, std::size_t batch, int optimizer, double rate,
                        double momentum) {
    using Matrix = arma::fmat;
    mlpack::FFN<mlpack::NegativeLogLikelihoodType<Matrix>, mlpack::GlorotInitialization, Matrix>
        net;
    for (std::size_t layer = 1; layer < layers; ++layer) {
        net.Add<mlpack::Linear<Matrix>>(widths[layer]);
        net.Add<mlpack::TanH<Matrix>>();
    }
    net.Add<mlpack::Linear<Matrix>>(widths[layers]);
    net.Add<mlpack::LogSoftMax<Matrix>>();
    net.Reset(widths[0]);

    const auto train = [&](auto descent) {
        Matrix x(inputs, widths[0], rows);
        Matrix y(labels, 1, rows);
        arma::wall_clock clock;
        clock.tic();
        net.Train(std::move(x), std::move(y), descent);
        return clock.toc();
    };
    if (optimizer == 2) {
        return train(ens::Adam(rate, batch, 0.9, 0.999, 1e-8, rows, -1, true));
    }
    if (optimizer == 1) {
        return train(ens::MomentumSGD(rate, batch, rows, -1, true, ens::MomentumUpdate(momentum)));
    }
    return train(ens::StandardSGD(rate, batch, rows, -1, true));
}
