#include "plugin/services.hpp"

#include <cmath>
#include <utility>

#include "base/log.hpp"
#include "base/memory.hpp"
#include "base/text.hpp"
#include "compute/parallel.hpp"
#include "plugin/abi.hpp"
#include "plugin/running.hpp"

namespace altgrad {
namespace {

constexpr std::uint64_t bytes_worth_a_check = 64 << 20;  // asking the system takes time

template <class T>
T& required(T* pointer, const char* name) {
    if (pointer == nullptr) {
        throw InputError("`{}` is NULL", name);
    }
    return *pointer;
}

std::string_view required_name(const char* name) {
    if (name == nullptr || *name == '\0') {
        throw InputError("`name` is empty");
    }
    const auto is_printable = [](char letter) { return letter >= ' ' && letter <= '~'; };
    if (!std::ranges::all_of(std::string_view(name), is_printable)) {
        throw InputError("the name {:?} must be printable ASCII", name);
    }
    return name;
}

}  // namespace

Services::Services(std::string trainer, TrainingState& state, Problem problem, Stream stream,
                   Listener listener)
    : trainer_(std::move(trainer)),
      state_(state),
      problem_(std::move(problem)),
      stream_(stream),
      listener_(std::move(listener)),
      table_(make_table(*this)),
      network_(state.network.architecture, problem_),
      batch_(state.network.layers.size()),
      chunk_(state.network.layers.size()),
      rates_(state.network.layers.size(), 1) {
    for (std::size_t index = 0; index < rates_.size(); ++index) {
        Layer& layer = state.network.layers[index];
        network_.weights(index).storage =
            &hold(fmt::format("layers.{}.weight", index), layer.weights, index);
        network_.bias(index).storage =
            &hold(fmt::format("layers.{}.bias", index), layer.bias, index);
    }
}

ag_storage& Services::hold(std::string name, Matrix& values, std::optional<std::size_t> layer) {
    ag_storage& held =
        held_.emplace_back(ag_storage{{std::move(name), values, state_.optimizer}, layer});
    held.tensor = {sizeof(ag_tensor), static_cast<ag_dtype>(values.dtype()),
                   values.rows(),     values.cols(),
                   nullptr,           &held};
    return held;
}

const ag_batch* Services::describe(const Batch& batch) {
    return batch_.describe(batch, state_.step, optimizer_ ? &described_optimizer_ : nullptr);
}

void Services::use_optimizer(const OptimizerSettings& optimizer) {
    optimizer_ = optimizer;
    described_optimizer_ = to_abi(optimizer);
}

Services::Trouble Services::end_call() {
    for (ag_storage& held : held_) {
        held.take_in_writes();
        held.mapped = 0;
    }
    return std::exchange(trouble_, {});
}

bool Services::admit(const char* service) {
    if (is_in_loop_) {
        called_in_loop_ = service;
    }
    return !is_in_loop_;
}

void Services::set_error(const char* message) {
    if (!trouble_.reason) {
        trouble_.reason = message != nullptr && *message != '\0' ? message : "it gave no reason";
    }
}

void Services::log(const char* message) const {
    note(fmt::format("{}: {}", trainer_, printable_line(&required(message, "message"))));
}

void Services::metric(const char* name, double value) const {
    const std::string_view checked = required_name(name);
    if (listener_.metric) {
        listener_.metric(checked, value);
    }
}

void Services::progress(double fraction) {
    if (listener_.progress && !listener_.progress(fraction >= 0 ? std::min(fraction, 1.0) : 0)) {
        trouble_.was_cancelled = true;
        throw Interrupted("interrupted");
    }
}

void Services::state(const char* name, ag_dtype dtype, std::uint64_t rows, std::uint64_t cols,
                     const ag_tensor** out, std::int32_t* is_new) {
    const std::string key(required_name(name));
    constexpr std::uint64_t most_elements = std::uint64_t{1} << 40;
    if (dtype > AG_I64 || rows == 0 || cols == 0 || rows > most_elements / cols) {
        throw InputError("\"{}\" can't be {} x {} of type {}", key, rows, cols, dtype);
    }
    const bool is_known = state_.trainer.contains(key);
    const std::uint64_t bytes = rows * cols * (dtype == AG_F32 ? 4 : 8);
    if (!is_known && bytes >= bytes_worth_a_check) {
        require_memory(static_cast<double>(bytes), fmt::format("\"{}\" ({} x {})", key, rows, cols),
                       "use a smaller model");
    }
    if (is_new != nullptr) {
        *is_new = is_known ? 0 : 1;
    }
    Matrix& values = find_or_add(state_.trainer, key, rows, cols, static_cast<Dtype>(dtype));
    const auto known = std::ranges::find_if(
        held_, [&](const ag_storage& held) { return &held.parameter.values() == &values; });
    required(out, "out") =
        &(known != held_.end() ? *known : hold("trainer." + key, values, {})).tensor;
}

void Services::map(const ag_tensor* tensor, std::uint32_t access, void** data) {
    ag_storage& held = Argument(tensor, "tensor").storage();
    if (access == 0 || access > (AG_READ | AG_WRITE)) {
        throw InputError("`access` is {}, and must be AG_READ or AG_WRITE", access);
    }
    required(data, "data") = const_cast<std::byte*>(held.parameter.values().bytes().data());
    held.mapped |= access | AG_READ;
}

void Services::random(const char* name, std::uint64_t draw, std::uint32_t distribution, float a,
                      float b, const ag_tensor* out) const {
    const Stream stream =
        stream_.keyed(required_name(name)).keyed(is_created_ ? state_.step + 1 : 0).keyed(draw);
    const Argument result(out, "out");
    const bool is_finite = std::isfinite(b - a);
    if (distribution == AG_UNIFORM && is_finite && a <= b) {
        stream.uniform(result.edit(), a, b);
    } else if (distribution == AG_NORMAL && is_finite && b >= 0) {
        stream.normal(result.edit(), a, b);
    } else {
        throw InputError("there is no distribution {} with a = {} and b = {}", distribution, a, b);
    }
}

void Services::loss(const ag_tensor* scores, const ag_tensor* targets, float scale,
                    const ag_tensor* error, double* value) {
    const Architecture& architecture = state_.network.architecture;
    const Argument z(scores, "scores");
    const Argument y(targets, "targets");
    z.require_shape(architecture.outputs(), y.cols());
    y.require_shape(z.rows(), z.cols());
    const View outputs = scratch_.shaped(z.rows(), z.cols());
    const double sum = loss_sum(architecture.output, z.values(), y.values(), outputs);
    if (value != nullptr) {
        *value = sum * scale;
    }
    if (error != nullptr) {
        const Argument gradient(error, "error");
        gradient.require_same_or_apart_from(y);
        output_error(architecture.output, outputs, y.values(), scale, gradient.edit());
    }
}

void Services::descend(const ag_tensor* target, const ag_tensor* left, const ag_tensor* right,
                       const ag_optimizer* optimizer) {
    const Argument held(target, "target");
    const Argument first(left, "left");
    held.require_dtype(AG_F32);
    std::optional<Argument> second;
    if (right != nullptr) {
        second.emplace(right, "right");
        second->require_shape(held.cols(), first.cols());
    }
    first.require_shape(held.rows(), second ? first.cols() : held.cols());
    descend_held(held.storage(),
                 optimizer != nullptr ? optimizer_from_abi(optimizer) : stage_optimizer(),
                 first.values(), second ? second->values() : ConstView{});
}

void Services::descend_held(ag_storage& target, OptimizerSettings optimizer, ConstView left,
                            ConstView right) {
    if (target.layer) {
        if (is_frozen(*target.layer)) {
            return;
        }
        optimizer.lr *= rates_[*target.layer];
        if (listener_.gradient && &target == network_.weights(*target.layer).storage) {
            listener_.gradient(*target.layer, left, right);
        }
    }
    if (right.data != nullptr) {
        target.parameter.descend(optimizer, left, right);
    } else {
        target.parameter.descend(optimizer, left);
    }
}

void Services::learn(std::uint32_t layer, const ag_tensor* error, const ag_tensor* input) {
    require_layer(layer);
    const Argument weights(&network_.weights(layer), "weights");
    const Argument bias(&network_.bias(layer), "bias");
    const Argument left(error, "error");
    const Argument right(input, "input");
    left.require_shape(weights.rows(), right.cols());
    right.require_shape(weights.cols(), left.cols());
    learn_layer(layer, left.values(), right.values());
}

void Services::learn_layer(std::size_t layer, ConstView error, ConstView input) {
    descend_held(*network_.weights(layer).storage, stage_optimizer(), error, input);
    if (state_.network.architecture.bias) {
        const View sums = scratch_.shaped(error.rows, 1);
        sum_rows(error, sums.column(0));
        descend_held(*network_.bias(layer).storage, stage_optimizer(), sums, {});
    }
}

void Services::set_rate(std::uint32_t layer, double multiplier) {
    require_layer(layer);
    if (!std::isfinite(multiplier) || multiplier < 0) {
        throw InputError("a rate can't be multiplied by {}", multiplier);
    }
    rates_[layer] = multiplier;
}

void Services::read(std::uint32_t layer, std::uint64_t first, std::uint64_t count,
                    const ag_batch** out) {
    require_layer(layer);
    if (!problem_.read) {
        throw InputError("only a solver can read the training set");
    }
    if (first >= problem_.samples || count == 0) {
        throw InputError("there are {} samples, so {} from number {} are none", problem_.samples,
                         count, first);
    }
    std::ranges::for_each(held_, &ag_storage::take_in_writes);
    const Batch& batch = problem_.read(layer, first, std::min(count, problem_.samples - first));
    required(out, "out") = chunk_.describe(batch, state_.step, nullptr);
}

void Services::parallel_for(std::uint64_t count, std::uint64_t grain,
                            void (*body)(void*, std::uint64_t, std::uint64_t), void* user) {
    required(body, "body");
    if (count == 0) {
        return;
    }
    is_in_loop_ = true;
    altgrad::parallel_for(count, grain, [&](std::size_t begin, std::size_t end) noexcept {
        reserve_crash_stack();
        body(user, begin, end);
    });
    is_in_loop_ = false;
    if (const char* service = called_in_loop_.exchange(nullptr)) {
        throw InputError("its body called `{}`: call services before or after the loop", service);
    }
}

void Services::require_layer(std::size_t layer) const {
    if (layer >= rates_.size()) {
        throw InputError("there is no layer {}: they are numbered 0 to {}", layer,
                         rates_.size() - 1);
    }
}

const OptimizerSettings& Services::stage_optimizer() const {
    if (!optimizer_) {
        throw InputError("the stage's optimizer is there only during a step, and not for solvers");
    }
    return *optimizer_;
}

}  // namespace altgrad
