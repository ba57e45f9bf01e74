// The host's services, for Armadillo matrices. plugin.h has each one's contract. An `out` matrix
// is resized to fit, which allocates nothing once it has been that large.
#pragma once

#include <altgrad/cpp/network.hpp>
#include <altgrad/cpp/tensor.hpp>
#include <atomic>
#include <cmath>
#include <exception>
#include <stdexcept>
#include <string>
#include <utility>

namespace ag {

// Optimizers with PyTorch's defaults, to suggest or to descend under.
inline ag_optimizer sgd(double lr, double momentum = 0) {
    return {sizeof(ag_optimizer), AG_SGD, lr, 0, momentum, 0, 0, 0};
}

inline ag_optimizer adam(double lr) {
    return {sizeof(ag_optimizer), AG_ADAM, lr, 0, 0, 0.9, 0.999, 1e-8};
}

// A named random stream. Each draw from it is new, and so is each step's stream; a second stream
// of the same name in the same step repeats the first.
class Random {
public:
    Random(const ag_host* host, std::string name) : host_(host), name_(std::move(name)) {}

    void uniform(arma::fmat& out, float low, float high) { draw(out, AG_UNIFORM, low, high); }
    void normal(arma::fmat& out, float deviation = 1) { draw(out, AG_NORMAL, 0, deviation); }

    // Uniform in +-gain sqrt(6 / (rows + columns)) (Glorot and Bengio, 2010).
    void xavier(arma::fmat& out, float gain = 1) {
        const float bound = gain * std::sqrt(6.0F / static_cast<float>(out.n_rows + out.n_cols));
        uniform(out, -bound, bound);
    }

private:
    void draw(arma::fmat& out, std::uint32_t distribution, float a, float b) {
        const ag_tensor tensor = detail::describe(out);
        detail::require(host_->random(host_, name_.c_str(), draws_++, distribution, a, b, &tensor));
    }

    const ag_host* host_;
    std::string name_;
    std::uint64_t draws_ = 0;
};

// out = alpha a b + beta out. With `lower`, only the lower triangle is wanted.
struct Scaling {
    float alpha = 1;
    float beta = 0;
    bool lower = false;
};

// Lives as long as the trainer, which may keep a reference to it.
class Host {
public:
    Host(const ag_host* host, std::size_t layers) : host_(host), chunk_(layers) {}

    void log(const std::string& message) const { host_->log(host_, message.c_str()); }
    void metric(const char* name, double value) const { host_->metric(host_, name, value); }
    void progress(double fraction) const { detail::require(host_->progress(host_, fraction)); }
    Random random(std::string name) const { return {host_, std::move(name)}; }

    // A tensor that the host saves and restores. It starts as zeros, and `fill(matrix)` is
    // called only then: a resumed run gets the saved numbers back.
    template <class T = float, class Fill = void (*)(arma::Mat<T>&)>
    Held<T> state(
        const std::string& name, std::uint64_t rows, std::uint64_t cols,
        const Fill& fill = [](arma::Mat<T>&) {}) const {
        const ag_tensor* tensor = nullptr;
        std::int32_t is_new = 0;
        detail::require(
            host_->state(host_, name.c_str(), detail::dtype_of<T>(), rows, cols, &tensor, &is_new));
        const Held<T> held(host_, tensor, is_new != 0);
        if (held.is_new()) {
            fill(held.write());
        }
        return held;
    }

    // State that starts Xavier-uniform, as feedback matrices do.
    Tensor random_state(const std::string& name, std::uint64_t rows, std::uint64_t cols,
                        float gain = 1) const {
        return state(name, rows, cols,
                     [&](arma::fmat& fresh) { random(name).xavier(fresh, gain); });
    }

    template <class T>
    void multiply(arma::Mat<T>& out, const Operand& a, const Operand& b, Scaling how = {}) const {
        if (how.beta == 0) {
            resize(out, a.rows(), b.cols(), a, b);
        }
        multiply(detail::describe(out), a, b, how);
    }

    void multiply(const Tensor& out, const Operand& a, const Operand& b, Scaling how = {}) const {
        multiply(Operand(out).tensor, a, b, how);
    }

    // out = f(weights input + bias); `bias` may be empty.
    void forward(arma::fmat& out, const Tensor& weights, const Tensor& bias,
                 const arma::fmat& input, ag_activation f) const {
        resize(out, weights.rows(), input.n_cols, weights, input);
        const ag_tensor result = detail::describe(out);
        const ag_tensor source = detail::describe(input);
        detail::require(
            host_->forward(host_, &result, weights.handle(), bias.handle(), &source, f));
    }

    // A layer's output for any input, and its Z before the activation.
    void forward(arma::fmat& out, const Layer& layer, const arma::fmat& input) const {
        forward(out, layer.weights, layer.bias, input, layer.activation);
    }

    void preactivate(arma::fmat& out, const Layer& layer, const arma::fmat& input) const {
        forward(out, layer.weights, layer.bias, input, AG_IDENTITY);
    }

    // out = f(z)
    void activate(arma::fmat& out, const arma::fmat& z, ag_activation f) const {
        detail::fit(out, z.n_rows, z.n_cols);
        activate(out, z, f, AG_APPLY);
    }

    // error *= f'(Z), given output = f(Z)
    void scale_by_derivative(arma::fmat& error, const arma::fmat& output, ag_activation f) const {
        activate(error, output, f, AG_DERIVATIVE);
    }

    // out = the Z for which f(Z) = output
    void invert(arma::fmat& out, const arma::fmat& output, ag_activation f) const {
        detail::fit(out, output.n_rows, output.n_cols);
        activate(out, output, f, AG_INVERSE);
    }

    // Returns the batch's loss at the last layer's Z, and writes its gradient E.
    double loss(arma::fmat& error, const arma::fmat& scores, const Batch& batch) const {
        detail::fit(error, scores.n_rows, scores.n_cols);
        const ag_tensor gradient = detail::describe(error);
        const ag_tensor z = detail::describe(scores);
        const ag_tensor targets = detail::describe(batch.targets());
        double value = 0;
        detail::require(host_->loss(host_, &z, &targets, batch.scale(), &gradient, &value));
        return value;
    }

    // One step on a layer's weights and bias, given the error at its Z and its input.
    void learn(const Layer& layer, const arma::fmat& error, const arma::fmat& input) const {
        const ag_tensor left = detail::describe(error);
        const ag_tensor right = detail::describe(input);
        detail::require(host_->learn(host_, layer.index, &left, &right));
    }

    // One step down `gradient`, under the stage's optimizer or the one given.
    void descend(const Tensor& target, const arma::fmat& gradient,
                 const ag_optimizer* optimizer = nullptr) const {
        const ag_tensor left = detail::describe(gradient);
        detail::require(host_->descend(host_, target.handle(), &left, nullptr, optimizer));
    }

    // The same down left * right.t(), which is never written out.
    void descend(const Tensor& target, const arma::fmat& left, const arma::fmat& right,
                 const ag_optimizer* optimizer = nullptr) const {
        const ag_tensor first = detail::describe(left);
        const ag_tensor second = detail::describe(right);
        detail::require(host_->descend(host_, target.handle(), &first, &second, optimizer));
    }

    void set_rate(const Layer& layer, double multiplier) const {
        detail::require(host_->set_rate(host_, layer.index, multiplier));
    }

    // Up to `count` training samples from number `first`, run forward as far as `layer`'s input.
    const Batch& read(const Layer& layer, std::uint64_t first, std::uint64_t count) {
        const ag_batch* batch = nullptr;
        detail::require(host_->read(host_, layer.index, first, count, &batch));
        return chunk_.show(*batch);
    }

    // Calls body(begin, end) on the host's threads, over ranges of at least `grain` items.
    template <class Body>
    void parallel_for(std::uint64_t count, std::uint64_t grain, const Body& body) const {
        struct Job {
            const Body& body;
            std::atomic_flag failed;
            std::exception_ptr failure;
        } job{body, {}, {}};
        const auto run = [](void* user, std::uint64_t begin, std::uint64_t end) {
            Job& shared = *static_cast<Job*>(user);
            try {
                shared.body(begin, end);
            } catch (...) {
                if (!shared.failed.test_and_set()) {
                    shared.failure = std::current_exception();
                }
            }
        };
        host_->parallel_for(host_, count, grain, run, &job);
        if (job.failure) {
            std::rethrow_exception(job.failure);
        }
    }

    // Calls body(column) for each of a matrix's columns, on as many threads as its size repays.
    template <class Body>
    void for_each_column(const arma::fmat& matrix, const Body& body) const {
        for_each(matrix.n_cols, (floats_a_thread / (matrix.n_rows + 1)) + 1, body);
    }

    // The same for each element's index, in a vectorized loop: body(i) touches only elements i.
    template <class Body>
    void for_each_element(const arma::fmat& matrix, const Body& body) const {
        for_each(matrix.n_elem, floats_a_thread, body);
    }

    // out = an element-wise expression, which may read `out`: assign(v, v + rate * (a - b)).
    template <class Expression>
    void assign(arma::fmat& out, const Expression& expression) const {
        const arma::Proxy<Expression> elements(expression);
        detail::fit(out, elements.get_n_rows(), elements.get_n_cols());
        for_each_element(out, [&](std::uint64_t i) { out[i] = elements[i]; });
    }

private:
    static constexpr std::uint64_t floats_a_thread = 8192;  // fewer don't repay waking one

    template <class Body>
    void for_each(std::uint64_t count, std::uint64_t grain, const Body& body) const {
        parallel_for(count, grain, [&](std::uint64_t begin, std::uint64_t end) {
#ifndef __clang__
#pragma GCC ivdep
#endif
            for (std::uint64_t index = begin; index < end; ++index) {
                body(index);
            }
        });
    }

    // Resizing an `out` that is also an input would free that input.
    template <class T>
    static void resize(arma::Mat<T>& out, std::uint64_t rows, std::uint64_t cols, const Operand& a,
                       const Operand& b) {
        if (!out.is_empty() && (out.memptr() == a.tensor.data || out.memptr() == b.tensor.data)) {
            throw std::invalid_argument("a product's output must not be one of its inputs");
        }
        detail::fit(out, rows, cols);
    }

    void multiply(const ag_tensor& out, const Operand& a, const Operand& b, Scaling how) const {
        const std::uint32_t flags = (a.transposed ? AG_TRANSPOSE_A : 0) |
                                    (b.transposed ? AG_TRANSPOSE_B : 0) |
                                    (how.lower ? AG_LOWER : 0);
        detail::require(
            host_->multiply(host_, &out, &a.tensor, &b.tensor, flags, how.alpha, how.beta));
    }

    void activate(arma::fmat& out, const arma::fmat& in, ag_activation f,
                  std::uint32_t operation) const {
        const ag_tensor result = detail::describe(out);
        const ag_tensor source = detail::describe(in);
        detail::require(host_->activate(host_, &result, &source, f, operation));
    }

    const ag_host* host_;
    Batch chunk_;
};

}  // namespace ag
