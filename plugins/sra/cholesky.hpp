// The pseudo-inverse of a Gram matrix, by Cholesky with pivoting: it finds the rank as it goes, so
// a singular matrix costs no more time or memory than a regular one.
#pragma once

#include <altgrad/plugin.hpp>
#include <stdexcept>
#include <string>
#include <utility>

// G = R R', where R has a column for each of G's independent variables.
class Cholesky {
public:
    // Factors `gram` in place, reading its lower triangle. Variable i counts as a combination of
    // the others once they leave less than noise[i] of its diagonal entry unexplained.
    Cholesky(arma::mat gram, const arma::vec& noise) : lower_(std::move(gram)) {
        if (!lower_.diag().is_finite()) {
            throw std::runtime_error(
                "a layer's inputs are too large to square: scale the data, or start from smaller "
                "weights");
        }
        arma::vec unit = arma::sqrt(noise);
        unit.replace(0, 1);
        for (arma::uword col = 0; col < size(); ++col) {
            lower_.col(col).tail(size() - col) /= unit[col] * unit.tail(size() - col);
        }
        factor();
        unit = unit(order_);
        for (arma::uword col = 0; col < rank_; ++col) {
            lower_.col(col).head(col).zeros();
            lower_.col(col) %= unit;
        }
        dependence_.set_size(rank_, size() - rank_);
        if (!dependence_.is_empty()) {
            dependence_ = substitute("T", lower_.submat(rank_, 0, size() - 1, rank_ - 1).t());
        }
    }

    arma::uword size() const { return lower_.n_rows; }
    arma::uword rank() const { return rank_; }

    // x R
    arma::mat times_root(const arma::mat& x) const {
        return x.cols(order_) * lower_.head_cols(rank_);
    }

    // The h with R h = s, for s in G's range.
    arma::mat solve_root(const arma::mat& s) const {
        return substitute("N", s.rows(order_.head(rank_)));
    }

    // pinv(G) s, for s in G's range.
    arma::mat solve(const arma::mat& s) const { return shortest(substitute("T", solve_root(s))); }

    // The part of s that is in G's range.
    arma::mat project(const arma::mat& s) const {
        return shortest(s.rows(order_.head(rank_)) +
                        dependence_ * s.rows(order_.tail(size() - rank_)));
    }

private:
    void factor() {
        const auto n = static_cast<arma::blas_int>(size());
        const double tolerance = 1;  // the matrix is in units of its noise
        const bool all_noise = lower_.diag().max() <= tolerance;  // LAPACK takes any first pivot
        arma::Col<arma::blas_int> pivots(size());
        arma::vec work(2 * size());
        arma::blas_int found = 0;
        arma::blas_int info = 0;
        arma::lapack::pstrf("L", &n, lower_.memptr(), &n, pivots.memptr(), &found, &tolerance,
                            work.memptr(), &info);
        order_ = arma::conv_to<arma::uvec>::from(pivots) - 1;
        rank_ = all_noise ? 0 : static_cast<arma::uword>(found);
    }

    // Solves with the independent variables' triangle ("N") or its transpose ("T"). It is LAPACK's
    // call because arma::solve would copy that corner of the matrix.
    arma::mat substitute(std::string operation, arma::mat right) const {
        if (right.is_empty()) {
            return right;
        }
        char triangle = 'L';
        char diagonal = 'N';
        auto n = static_cast<arma::blas_int>(rank_);
        auto stride = static_cast<arma::blas_int>(size());
        auto count = static_cast<arma::blas_int>(right.n_cols);
        arma::blas_int info = 0;
        arma::lapack::trtrs(&triangle, operation.data(), &diagonal, &n, &count, lower_.memptr(),
                            &stride, right.memptr(), &n, &info);
        return right;
    }

    // The shortest x that does what `independent` does with the independent variables alone:
    // x_independent + F x_dependent = independent. Of two equal forms, it solves the smaller.
    arma::mat shortest(const arma::mat& independent) const {
        const arma::mat& f = dependence_;
        arma::mat dependent(f.n_cols, independent.n_cols);
        if (!f.is_empty()) {
            dependent = f.n_cols <= f.n_rows
                            ? solve_shifted(f.t() * f, f.t() * independent)
                            : arma::mat(f.t() * solve_shifted(f * f.t(), independent));
        }
        arma::mat x(size(), independent.n_cols);
        x.rows(order_) = arma::join_cols(independent - f * dependent, dependent);
        return x;
    }

    static arma::mat solve_shifted(arma::mat square, const arma::mat& right) {
        square.diag() += 1;
        return arma::solve(square, right, arma::solve_opts::likely_sympd + arma::solve_opts::fast);
    }

    arma::mat lower_;   // its first rank_ columns are R, with the rows in order_
    arma::uvec order_;  // the variables, independent ones first
    arma::uword rank_ = 0;
    arma::mat dependence_;  // F: a column gives a dependent variable from the independent ones
};

// pinv(a') h, through the Gram matrix of a's shorter side.
inline arma::mat least_squares(const arma::mat& a, const arma::mat& h) {
    if (a.is_empty()) {
        return arma::zeros(a.n_rows, h.n_cols);
    }
    const auto factored = [](arma::mat gram) {
        const arma::vec noise = 1e-12 * gram.diag();  // well clear of f64's round-off
        return Cholesky(std::move(gram), noise);
    };
    if (a.n_rows <= a.n_cols) {
        return factored(a * a.t()).solve(a * h);
    }
    const Cholesky inner = factored(a.t() * a);
    return a * inner.solve(inner.project(h));
}
