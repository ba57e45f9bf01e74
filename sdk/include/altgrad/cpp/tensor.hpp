// Tensors on both sides of the C interface: the host's, and Armadillo's.
#pragma once

#include <altgrad/plugin.h>

#include <armadillo>
#include <cstdint>
#include <exception>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>

namespace ag {

// A service failed or the run was cancelled. The host holds the reason: let this propagate.
struct HostError : std::exception {
    explicit HostError(ag_status returned) : status(returned) {}
    const char* what() const noexcept override { return "a host service failed"; }
    ag_status status;
};

namespace detail {

inline void require(ag_status status) {
    if (status != AG_OK) {
        throw HostError(status);
    }
}

template <class T>
constexpr ag_dtype dtype_of() {
    if constexpr (std::is_same_v<T, float>) {
        return AG_F32;
    } else if constexpr (std::is_same_v<T, double>) {
        return AG_F64;
    } else {
        static_assert(std::is_same_v<T, arma::s64>, "a tensor holds float, double or arma::s64");
        return AG_I64;
    }
}

template <class T>
ag_tensor describe(const arma::Mat<T>& matrix) {
    return {sizeof(ag_tensor),
            dtype_of<T>(),
            matrix.n_rows,
            matrix.n_cols,
            const_cast<T*>(matrix.memptr()),
            nullptr};
}

inline constexpr arma::uhword fixed_size = 3;  // the mem_state of Armadillo's Mat::fixed

// Resizes a matrix of the plugin's own; one of the host's must fit already.
template <class T>
void fit(arma::Mat<T>& out, std::uint64_t rows, std::uint64_t cols) {
    if (out.mem_state == fixed_size && (out.n_rows != rows || out.n_cols != cols)) {
        using std::to_string;
        throw std::invalid_argument("the result is " + to_string(rows) + " x " + to_string(cols) +
                                    ", and `out` is " + to_string(out.n_rows) + " x " +
                                    to_string(out.n_cols) + " (samples are columns)");
    }
    out.set_size(rows, cols);
}

// An Armadillo matrix over the host's memory. It is only ever handed out by reference, so that
// `arma::fmat mine = ...` makes a copy, as its author expects.
template <class T>
class View {
public:
    View() = default;
    View(const View& /*other*/) {}
    View& operator=(const View& /*other*/) { return *this; }  // NOLINT(*-self-assignment)
    ~View() = default;

    arma::Mat<T>& over(void* data, std::uint64_t rows, std::uint64_t cols) {
        if (!matrix_ || matrix_->memptr() != data || matrix_->n_rows != rows ||
            matrix_->n_cols != cols) {
            matrix_.emplace(static_cast<T*>(data), rows, cols, false, true);
            // Assigning another shape must throw. A merely strict view would take a transpose.
            arma::access::rw(matrix_->mem_state) = fixed_size;
        }
        return *matrix_;
    }

    arma::Mat<T>& over(const ag_tensor& dense) { return over(dense.data, dense.rows, dense.cols); }

private:
    std::optional<arma::Mat<T>> matrix_;
};

}  // namespace detail

// An input of a service: an Armadillo matrix, a held tensor, or the `.t()` of either.
struct Operand {
    Operand(const ag_tensor& described, bool transpose) : tensor(described), transposed(transpose) {
        tensor.struct_size = sizeof(ag_tensor);  // a later host's may be larger
    }
    Operand(const arma::fmat& matrix) : Operand(detail::describe(matrix), false) {}
    Operand(const arma::Op<arma::fmat, arma::op_htrans>& transpose)
        : Operand(detail::describe(transpose.m), true) {}

    std::uint64_t rows() const { return transposed ? tensor.cols : tensor.rows; }
    std::uint64_t cols() const { return transposed ? tensor.rows : tensor.cols; }

    ag_tensor tensor;
    bool transposed;
};

// Weights or state, held by the host. Copies refer to the same numbers. Pass it to services as
// it is; read() and write() show its numbers, until the host's current call returns.
template <class T>
class Held {
public:
    Held() = default;
    Held(const ag_host* host, const ag_tensor* tensor, bool fresh = false)
        : host_(host), tensor_(tensor), is_new_(fresh) {}

    // False for the bias of a model without biases.
    explicit operator bool() const { return tensor_ != nullptr; }

    // True for state that this instance made, false for what a checkpoint or a model gave it.
    bool is_new() const { return is_new_; }

    std::uint64_t rows() const { return present().rows; }
    std::uint64_t cols() const { return present().cols; }

    const arma::Mat<T>& read() const { return map(AG_READ); }
    arma::Mat<T>& write() const { return map(AG_WRITE); }

    operator Operand() const { return {present(), false}; }
    Operand t() const { return {present(), true}; }

    const ag_tensor* handle() const { return tensor_; }

private:
    const ag_tensor& present() const {
        if (tensor_ == nullptr) {
            throw std::logic_error("a tensor is empty, as a bias is in a model without biases");
        }
        return *tensor_;
    }

    arma::Mat<T>& map(std::uint32_t access) const {
        const ag_tensor& tensor = present();
        if (host_ == nullptr) {
            throw std::logic_error("in check() a tensor has a shape but no numbers");
        }
        void* data = nullptr;
        detail::require(host_->map(host_, &tensor, access, &data));
        return view_.over(data, rows(), cols());
    }

    const ag_host* host_ = nullptr;
    const ag_tensor* tensor_ = nullptr;
    bool is_new_ = false;
    mutable detail::View<T> view_;
};

using Tensor = Held<float>;

}  // namespace ag
