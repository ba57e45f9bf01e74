// Rotating a matrix by polar(P Q') for thin P and Q, without forming a square matrix of their
// height. P Q' says only where a few directions go: the rest is the "completion".
#pragma once

#include <algorithm>
#include <altgrad/plugin.hpp>
#include <bit>
#include <numbers>
#include <numeric>
#include <stdexcept>
#include <utility>
#include <vector>

// a = left diag(values) right', in the economical form.
struct Svd {
    explicit Svd(const arma::mat& a) {
        if (!arma::svd_econ(left, values, right, a)) {
            throw std::runtime_error("a singular value decomposition did not converge");
        }
    }

    arma::mat polar() const { return left * right.t(); }

    arma::mat left;
    arma::vec values;
    arma::mat right;
};

// Orthonormal columns that span at least a's.
inline arma::mat orthonormal_basis(const arma::mat& a) {
    arma::mat basis;
    arma::mat unused;
    arma::qr_econ(basis, unused, a);
    return basis;
}

// A random orthogonal transformation that is never written out: rounds that each pair the
// coordinates at random and turn every pair by 45 degrees (a parallel form of Kac's walk). Each
// round halves what is left of a vector's sparseness, so log2(size) and a few more mix in full.
class Scrambler {
public:
    Scrambler(arma::uword size, ag::Random& random) {
        std::vector<arma::uword> order(size);
        std::iota(order.begin(), order.end(), 0);
        arma::fvec draws(size);
        for (auto rounds = std::bit_width(size) + 8; rounds > 0; --rounds) {
            random.uniform(draws, 0, 1);
            for (arma::uword at = 1; at < size; ++at) {
                const double place = draws[at] * static_cast<double>(at + 1);
                std::swap(order[at], order[static_cast<arma::uword>(place)]);
            }
            for (arma::uword at = 1; at < size; at += 2) {
                pairs_.emplace_back(order[at - 1], order[at]);
            }
        }
    }

    // Transforms each row.
    void apply(const ag::Host& host, arma::fmat& rows) const {
        constexpr float half_root = std::numbers::sqrt2_v<float> / 2;
        host.parallel_for(rows.n_rows, 256, [&](std::uint64_t begin, std::uint64_t end) {
            for (const auto& [first, second] : pairs_) {
                float* a = rows.colptr(first);
                float* b = rows.colptr(second);
                for (std::uint64_t row = begin; row < end; ++row) {
                    const float sum = a[row] + b[row];
                    b[row] = half_root * (a[row] - b[row]);
                    a[row] = half_root * sum;
                }
            }
        });
    }

private:
    std::vector<std::pair<arma::uword, arma::uword>> pairs_;
};

class Rotation {
public:
    Rotation(const arma::mat& p, const arma::mat& q) {
        const arma::mat p_basis = orthonormal_basis(p);
        const arma::mat q_basis = orthonormal_basis(q);
        const Svd core((p_basis.t() * p) * (q.t() * q_basis));
        // Q comes from f32 numbers, so a direction below their precision is not determined.
        const arma::uword rank = arma::accu(core.values > 1e-7 * core.values.max());
        to_ = p_basis * core.left.head_cols(rank);
        from_ = q_basis * core.right.head_cols(rank);
    }

    // Turns each row by the completion that is nearest to the identity.
    void apply_nearest(arma::fmat& rows) const { turn(rows, from_, to_); }

    // Turns each row by a random completion: any rotation that takes the scrambled directions to
    // their places leaves the rest as random as the scrambler made it.
    void apply_random(const ag::Host& host, arma::fmat& rows, ag::Random& random) const {
        const Scrambler scrambler(rows.n_cols, random);
        arma::fmat scrambled = arma::conv_to<arma::fmat>::from(from_.t());
        scrambler.apply(host, scrambled);
        scrambler.apply(host, rows);
        turn(rows, arma::conv_to<arma::mat>::from(scrambled.t()), to_);
    }

private:
    // The least rotation that takes `from` to `to` moves nothing outside their joint span.
    static void turn(arma::fmat& rows, const arma::mat& from, const arma::mat& to) {
        if (from.is_empty()) {
            return;
        }
        const arma::mat span = orthonormal_basis(arma::join_rows(from, to));
        const arma::mat v = span.t() * from;
        const arma::mat u = span.t() * to;
        arma::mat change = v * u.t() - arma::eye(span.n_cols, span.n_cols);
        if (span.n_cols > from.n_cols) {
            const arma::mat v_rest = complement(v);
            const arma::mat u_rest = complement(u);
            change += v_rest * Svd(v_rest.t() * u_rest).polar() * u_rest.t();
        }
        const arma::fmat within = rows * arma::conv_to<arma::fmat>::from(span);
        rows += within * arma::conv_to<arma::fmat>::from(change * span.t());
    }

    static arma::mat complement(const arma::mat& columns) {
        const arma::uword size = columns.n_rows;
        return orthonormal_basis(arma::join_rows(columns, arma::eye(size, size)))
            .tail_cols(size - columns.n_cols);
    }

    arma::mat from_;  // V and U of the singular value decomposition of P Q'
    arma::mat to_;
};
