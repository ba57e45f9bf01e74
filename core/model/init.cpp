#include "model/init.hpp"

#include <armadillo>
#include <cmath>

#include "base/error.hpp"
#include "compute/random.hpp"

namespace altgrad {
namespace {

// Uniform over matrices with orthonormal rows or columns: Q of a Gaussian matrix, with the signs
// that make R's diagonal positive (Mezzadri, 2007).
void draw_orthogonal(const Stream& stream, View weights) {
    arma::fmat tall(std::max(weights.rows, weights.cols), std::min(weights.rows, weights.cols),
                    arma::fill::none);
    stream.normal({tall.memptr(), tall.n_rows, tall.n_cols}, 0, 1);
    arma::fmat q;
    arma::fmat r;
    if (!arma::qr_econ(q, r, tall)) {
        throw RunError("LAPACK could not make orthogonal weights: try init = \"xavier\"");
    }
    for (arma::uword col = 0; col < q.n_cols; ++col) {
        q.col(col) *= std::copysign(1.0F, r(col, col));
    }
    if (weights.rows >= weights.cols) {
        std::ranges::copy(q, weights.data);
    } else {
        transpose({q.memptr(), q.n_rows, q.n_cols}, weights);
    }
}

void draw_with_fan(const Stream& stream, View weights, std::size_t fan) {
    const float bound = std::sqrt(6 / static_cast<float>(fan));
    stream.uniform(weights, -bound, bound);
}

void draw(const InitSettings& init, const Stream& stream, View weights) {
    switch (init.kind) {
        case InitKind::orthogonal:
            return draw_orthogonal(stream, weights);
        case InitKind::xavier:
            return draw_with_fan(stream, weights, weights.rows + weights.cols);
        case InitKind::he:
            return draw_with_fan(stream, weights, weights.cols);
        case InitKind::fan_in:
            return draw_with_fan(stream, weights, 6 * weights.cols);
        case InitKind::uniform:
            return stream.uniform(weights, static_cast<float>(init.low),
                                  static_cast<float>(init.high));
        case InitKind::normal:
            return stream.normal(weights, 0, static_cast<float>(init.deviation));
        case InitKind::from:
            throw std::logic_error("weights from a file are not drawn");
    }
}

}  // namespace

Network random_network(const Architecture& architecture, const InitSettings& init,
                       std::uint64_t seed) {
    Network network(architecture);
    const Stream stream = Stream(seed).keyed("weights");
    for (std::size_t layer = 0; layer < network.layers.size(); ++layer) {
        draw(init, stream.keyed(layer), network.layers[layer].weights.edit());
    }
    return network;
}

}  // namespace altgrad
