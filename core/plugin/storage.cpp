#include "plugin/storage.hpp"

#include <cstddef>

#include "plugin/abi.hpp"

namespace altgrad {

Argument::Argument(const ag_tensor* tensor, const char* name) : name_(name) {
    if (tensor == nullptr) {
        throw InputError("`{}` is NULL", name);
    }
    tensor_ = read_struct(tensor, offsetof(ag_tensor, storage) + sizeof(void*), "ag_tensor");
    if (ag_storage* held = tensor_.storage) {
        tensor_ = held->tensor;
        held->take_in_writes();
    } else if (tensor_.data == nullptr || rows() == 0 || cols() == 0) {
        throw InputError("`{}` is empty", name);
    }
}

Argument::~Argument() {
    if (tensor_.storage != nullptr && tensor_.storage->mapped != 0) {
        tensor_.storage->parameter.values().bytes();
    }
}

void Argument::require_shape(std::size_t rows, std::size_t cols) const {
    if (tensor_.rows != rows || tensor_.cols != cols) {
        throw InputError("`{}` is {} x {}, and must be {} x {} (samples are columns)", name_,
                         tensor_.rows, tensor_.cols, rows, cols);
    }
}

void Argument::require_apart_from(const Argument& other) const {
    const auto start = [](const ag_tensor& tensor) {
        const bool is_mapped = tensor.storage != nullptr && tensor.storage->mapped != 0;
        return reinterpret_cast<std::uintptr_t>(
            is_mapped ? tensor.storage->parameter.values().bytes().data() : tensor.data);
    };
    const auto reaches = [&](const ag_tensor& first, const ag_tensor& second) {
        const std::size_t bytes = first.rows * first.cols * (first.dtype == AG_F32 ? 4 : 8);
        return start(first) != 0 && start(second) - start(first) < bytes;
    };
    if ((tensor_.storage != nullptr && tensor_.storage == other.tensor_.storage) ||
        reaches(tensor_, other.tensor_) || reaches(other.tensor_, tensor_)) {
        throw InputError("`{}` overlaps `{}`: write to another matrix", name_, other.name_);
    }
}

void Argument::require_same_or_apart_from(const Argument& other) const {
    require_shape(other.rows(), other.cols());
    if (values().data != other.values().data) {
        require_apart_from(other);
    }
}

void Argument::require_dtype(ag_dtype dtype) const {
    if (tensor_.dtype != dtype) {
        throw InputError("`{}` must be {}", name_, dtype == AG_F32 ? "f32" : "f64");
    }
}

ag_storage& Argument::storage() const {
    if (tensor_.storage == nullptr) {
        throw InputError("`{}` must be weights, a bias or state, not a dense matrix", name_);
    }
    return *tensor_.storage;
}

ConstView Argument::values() const {
    require_dtype(AG_F32);
    return tensor_.storage != nullptr ? tensor_.storage->parameter.values().values() : edit();
}

View Argument::edit() const {
    require_dtype(AG_F32);
    return tensor_.storage != nullptr ? tensor_.storage->parameter.values().edit()
                                      : View{static_cast<float*>(tensor_.data), rows(), cols()};
}

BasicView<double> Argument::edit_wide() const {
    require_dtype(AG_F64);
    void* data = tensor_.storage != nullptr
                     ? tensor_.storage->parameter.values().edit_bytes().data()
                     : tensor_.data;
    return {static_cast<double*>(data), rows(), cols()};
}

Operand Argument::operand() const {
    require_dtype(AG_F32);
    // A tensor mapped for writing would have to be packed anew for every product.
    if (tensor_.storage != nullptr && (tensor_.storage->mapped & AG_WRITE) == 0) {
        return tensor_.storage->parameter.values();
    }
    return values();
}

Panels Argument::target() const {
    require_dtype(AG_F32);
    if (tensor_.storage != nullptr && tensor_.storage->mapped == 0) {
        return tensor_.storage->parameter.values().edit_packed();
    }
    return Panels::dense(edit());
}

}  // namespace altgrad
