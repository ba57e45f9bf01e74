// The tensors that a plugin names to a service: those that the host holds, and dense ones.
#pragma once

#include <altgrad/plugin.h>

#include <optional>

#include "compute/product.hpp"
#include "model/optimizer.hpp"

// What a held tensor's handle points to.
struct ag_storage {  // NOLINT(readability-identifier-naming): the C interface names it
    // The plugin may have written to the dense form, which makes the packed one stale.
    void take_in_writes() const {
        if ((mapped & AG_WRITE) != 0) {
            parameter.values().edit_bytes();
        }
    }

    altgrad::Parameter parameter;
    std::optional<std::size_t> layer;  // of weights and biases
    std::uint32_t mapped = 0;          // AG_READ and AG_WRITE, during the current call
    ag_tensor tensor{};
};

namespace altgrad {

// A checked argument of a service. It keeps a mapped tensor's two forms in step: the plugin's
// writes are taken in before the service runs, and the service's are shown afterwards.
// Everything here throws InputError, naming the argument.
class Argument {
public:
    Argument(const ag_tensor* tensor, const char* name);
    Argument(const Argument&) = delete;
    ~Argument();

    std::size_t rows() const { return tensor_.rows; }
    std::size_t cols() const { return tensor_.cols; }
    bool is_wide() const { return tensor_.dtype == AG_F64; }

    void require_dtype(ag_dtype dtype) const;
    void require_shape(std::size_t rows, std::size_t cols) const;
    void require_apart_from(const Argument& other) const;
    void require_same_or_apart_from(const Argument& other) const;

    ag_storage& storage() const;
    ConstView values() const;
    View edit() const;
    BasicView<double> edit_wide() const;

    // In the form that is cheapest for a product's left operand, and for its result.
    Operand operand() const;
    Panels target() const;

private:
    ag_tensor tensor_;
    const char* name_;
};

}  // namespace altgrad
