#include "run/conformance/fences.hpp"

#include <algorithm>
#include <cstring>
#include <deque>
#include <span>

#include "plugin/storage.hpp"
#include "run/conformance/trial.hpp"

namespace altgrad::conformance {
namespace {

// As a float it is a NaN, which arithmetic hands on as it is: so reading one shows too.
constexpr std::uint32_t marker = 0x7FC5A5A5;

bool are_markers(std::span<const std::uint32_t> words) {
    return std::ranges::all_of(words, [](std::uint32_t word) { return word == marker; });
}

// A stand-in for a dense tensor, with as many markers again on either side.
class FencedTensor {
public:
    FencedTensor(const ag_tensor& real, std::string name, bool is_result)
        : real_(real),
          name_(std::move(name)),
          is_result_(is_result),
          size_(real.rows * real.cols),
          margin_(size_ + 256),
          words_(size_ + (2 * margin_), marker),
          shown_(real) {
        shown_.data = &words_[margin_];
        if (!is_result) {
            std::memcpy(shown_.data, real.data, size_ * sizeof(float));
            before_.assign(inside().begin(), inside().end());
        }
    }

    const ag_tensor* shown() const { return &shown_; }

    void settle() const {
        const std::span words(words_);
        if (!are_markers(words.first(margin_)) || !are_markers(words.last(margin_))) {
            throw Fault("it wrote outside {}, which is {} x {}", name_, real_.rows, real_.cols);
        }
        if (!is_result_ && !std::ranges::equal(inside(), before_)) {
            throw Fault("it changed {}, which is read-only", name_);
        }
        if (is_result_ && std::ranges::count(inside(), marker) > 0) {
            throw Fault("it left some of {} unwritten, or read it first, or read past a matrix",
                        name_);
        }
        if (is_result_) {
            std::memcpy(real_.data, shown_.data, size_ * sizeof(float));
        }
    }

private:
    std::span<const std::uint32_t> inside() const { return {&words_[margin_], size_}; }

    ag_tensor real_;
    std::string name_;
    bool is_result_;
    std::size_t size_;
    std::size_t margin_;
    std::vector<std::uint32_t> words_;
    std::vector<std::uint32_t> before_;
    ag_tensor shown_;
};

// A mapped tensor must stay where it is, so its markers fill the rest of its last cache line.
class FencedMapping {
public:
    explicit FencedMapping(const ag_storage& held) : held_(held) {
        Matrix& values = held.parameter.values();
        if (values.dtype() == Dtype::f32) {
            values.packed();
        }
        const std::span<const std::byte> bytes = values.bytes();
        slack_ = {reinterpret_cast<std::uint32_t*>(const_cast<std::byte*>(&bytes.back() + 1)),
                  (-bytes.size() % 64) / sizeof marker};
        std::ranges::fill(slack_, marker);
    }

    void settle() const {
        const std::string& name = held_.parameter.name();
        if (!are_markers(slack_)) {
            throw Fault("it wrote past the end of \"{}\"", name);
        }
        const Matrix& values = held_.parameter.values();
        if (held_.mapped == AG_READ && values.dtype() == Dtype::f32) {
            Matrix from_packed = values;
            from_packed.edit_packed();
            if (!std::ranges::equal(from_packed.bytes(), values.bytes())) {
                throw Fault("it changed \"{}\", which it had mapped only to read", name);
            }
        }
    }

private:
    const ag_storage& held_;
    std::span<std::uint32_t> slack_;
};

// All that one call into the plugin has been shown.
struct Call {
    const ag_tensor* fence(const ag_tensor* real, std::string name, bool is_result = false) {
        return real != nullptr ? tensors.emplace_back(*real, std::move(name), is_result).shown()
                               : nullptr;
    }

    const ag_batch* fence(const ag_batch* real, std::size_t layers) {
        auto& [batch, pointers] = batches.emplace_back(*real, std::vector<const ag_tensor*>());
        for (std::size_t index = 0; index <= layers; ++index) {
            pointers.push_back(
                fence(real->activations[index], fmt::format("the batch's activation {}", index)));
        }
        for (std::size_t index = 0; index < layers; ++index) {
            pointers.push_back(
                fence(real->errors[index], fmt::format("the batch's error {}", index)));
        }
        batch.targets = fence(real->targets, "the batch's targets");
        batch.activations = pointers.data();
        batch.errors = &pointers[layers + 1];
        return &batch;
    }

    std::deque<FencedTensor> tensors;
    std::map<const ag_storage*, FencedMapping> mappings;
    std::deque<std::pair<ag_batch, std::vector<const ag_tensor*>>> batches;
};

// The interface's functions carry no context of the caller's, so there is just this one.
struct {
    Trainer trainer;
    const ag_host* host = nullptr;
    ag_host fenced_host{};
    std::size_t layers = 0;
    Call call;
} real;

ag_status settle(ag_status status) {
    const Call call = std::exchange(real.call, {});
    if (status == AG_OK) {
        std::ranges::for_each(call.tensors, &FencedTensor::settle);
        for (const auto& [held, mapping] : call.mappings) {
            mapping.settle();
        }
    }
    return status;
}

ag_status map(const ag_host* /*fenced*/, const ag_tensor* tensor, std::uint32_t access,
              void** data) {
    const ag_status status = real.host->map(real.host, tensor, access, data);
    if (status == AG_OK) {
        real.call.mappings.try_emplace(tensor->storage, *tensor->storage);
    }
    return status;
}

ag_status read(const ag_host* /*fenced*/, std::uint32_t layer, std::uint64_t first,
               std::uint64_t count, const ag_batch** out) {
    const ag_status status = real.host->read(real.host, layer, first, count, out);
    if (status == AG_OK) {
        *out = real.call.fence(*out, real.layers);
    }
    return status;
}

ag_status create(const ag_host* host, const ag_network* network, const ag_value* options,
                 void** self) {
    real.host = host;
    real.fenced_host = *host;
    real.fenced_host.map = map;
    real.fenced_host.read = read;
    real.layers = network->layer_count;
    return settle(real.trainer.calls.create(&real.fenced_host, network, options, self));
}

}  // namespace

Trainer fenced(const Trainer& trainer) {
    real.trainer = trainer;
    static const ag_trainer& calls = real.trainer.calls;
    Trainer outer = trainer;
    outer.calls.create = create;
    outer.calls.signal = [](void* self, const ag_batch* batch, std::uint32_t layer,
                            const ag_tensor* out) {
        return settle(calls.signal(self, real.call.fence(batch, real.layers), layer,
                                   real.call.fence(out, "`out`", true)));
    };
    outer.calls.step = [](void* self, const ag_batch* batch, const ag_tensor* scores) {
        return settle(calls.step(self, real.call.fence(batch, real.layers),
                                 real.call.fence(scores, "`scores`", true)));
    };
    outer.calls.solve = [](void* self, std::uint64_t pass, std::uint64_t* passes) {
        return settle(calls.solve(self, pass, passes));
    };
    if (calls.after_step != nullptr) {
        outer.calls.after_step = [](void* self, const ag_batch* batch) {
            return settle(calls.after_step(self, real.call.fence(batch, real.layers)));
        };
    }
    if (trainer.predicts()) {
        outer.predictor.predict = [](void* self, const ag_tensor* inputs, const ag_tensor* scores) {
            return settle(
                real.trainer.predictor.predict(self, real.call.fence(inputs, "`inputs`"),
                                               real.call.fence(scores, "`scores`", true)));
        };
    }
    return outer;
}

}  // namespace altgrad::conformance
