// The ag_host table: the services that need no instance, and the turning of exceptions to a status.
#include <new>

#include "plugin/abi.hpp"
#include "plugin/services.hpp"

namespace altgrad {
namespace {

void multiply_service(const ag_tensor* out, const ag_tensor* a, const ag_tensor* b,
                      std::uint32_t flags, float alpha, float beta) {
    if (flags > (AG_TRANSPOSE_A | AG_TRANSPOSE_B | AG_LOWER)) {
        throw InputError("`flags` is {}, which holds an unknown flag", flags);
    }
    const Argument result(out, "out");
    const Argument left(a, "a");
    const Argument right(b, "b");
    Product product{left.operand(), right.values(), Store{}, (flags & AG_LOWER) != 0};
    product.a.transposed = (flags & AG_TRANSPOSE_A) != 0;
    product.b.transposed = (flags & AG_TRANSPOSE_B) != 0;
    if (product.a.cols() != product.b.rows()) {
        throw InputError("{} x {} can't be multiplied by {} x {} (samples are columns)",
                         product.a.rows(), product.a.cols(), product.b.rows(), product.b.cols());
    }
    result.require_shape(product.a.rows(), product.b.cols());
    if (product.lower) {
        result.require_shape(result.rows(), result.rows());
    }
    result.require_apart_from(left);
    result.require_apart_from(right);
    if (result.is_wide()) {
        product.outcome = StoreWide{result.edit_wide(), alpha, beta};
    } else {
        product.outcome = Store{result.target(), alpha, beta};
    }
    multiply(product);
}

void forward_service(const ag_tensor* out, const ag_tensor* weights, const ag_tensor* bias,
                     const ag_tensor* input, ag_activation f) {
    const Argument result(out, "out");
    const Argument left(weights, "weights");
    const Argument right(input, "input");
    right.require_shape(left.cols(), right.cols());
    result.require_shape(left.rows(), right.cols());
    result.require_apart_from(left);
    result.require_apart_from(right);
    Store store{.out = Panels::dense(result.edit()),
                .activation = f == AG_SOFTMAX ? Activation::identity : activation_from_abi(f)};
    if (bias != nullptr) {
        const Argument offsets(bias, "bias");
        offsets.require_shape(left.rows(), 1);
        result.require_apart_from(offsets);
        store.bias = offsets.operand().source.data;
    }
    multiply({left.operand(), right.values(), store});
    if (f == AG_SOFTMAX) {
        softmax(result.values(), result.edit());
    }
}

void activate_service(const ag_tensor* out, const ag_tensor* in, ag_activation f,
                      std::uint32_t operation) {
    const Argument result(out, "out");
    const Argument source(in, "in");
    result.require_same_or_apart_from(source);
    if (operation == AG_APPLY && f == AG_SOFTMAX) {
        softmax(source.values(), result.edit());
    } else if (operation == AG_APPLY) {
        activate(activation_from_abi(f), source.values(), result.edit());
    } else if (operation == AG_DERIVATIVE) {
        scale_by_derivative(activation_from_abi(f), source.values(), result.edit());
    } else if (operation != AG_INVERSE) {
        throw InputError("there is no operation {}", operation);
    } else if (f == AG_RELU) {
        throw InputError("relu has no inverse");
    } else {
        invert(activation_from_abi(f), source.values(), result.edit());
    }
}

// A string as a template argument.
template <std::size_t size>
struct Name {
    constexpr Name(const char (&literal)[size]) { std::copy_n(literal, size, text); }
    char text[size];
};

// The table's entry for `service`: a member of Services, or a function that needs none.
template <Name name, auto service, class Result = ag_status, class... Arguments>
Result entry(const ag_host* host, Arguments... arguments) noexcept {
    Services& services = *static_cast<Services*>(host->context);
    if (!services.admit(name.text)) {
        return Result(AG_ERROR);
    }
    try {
        if constexpr (std::is_member_function_pointer_v<decltype(service)>) {
            (services.*service)(arguments...);
        } else {
            service(arguments...);
        }
        return Result(AG_OK);
    } catch (const Interrupted&) {
        return Result(AG_CANCELLED);
    } catch (const std::bad_alloc&) {
        services.set_error("out of memory");
    } catch (const std::exception& error) {
        services.set_error(fmt::format("{}: {}", name.text, error.what()).c_str());
    }
    return Result(AG_ERROR);
}

}  // namespace

ag_host make_table(Services& services) {
    return {.struct_size = sizeof(ag_host),
            .version_minor = AG_VERSION_MINOR,
            .context = &services,
            .set_error = entry<"set_error", &Services::set_error, void>,
            .log = entry<"log", &Services::log, void>,
            .metric = entry<"metric", &Services::metric, void>,
            .progress = entry<"progress", &Services::progress>,
            .state = entry<"state", &Services::state>,
            .map = entry<"map", &Services::map>,
            .random = entry<"random", &Services::random>,
            .multiply = entry<"multiply", multiply_service>,
            .forward = entry<"forward", forward_service>,
            .activate = entry<"activate", activate_service>,
            .loss = entry<"loss", &Services::loss>,
            .descend = entry<"descend", &Services::descend>,
            .learn = entry<"learn", &Services::learn>,
            .set_rate = entry<"set_rate", &Services::set_rate>,
            .read = entry<"read", &Services::read>,
            .parallel_for = entry<"parallel_for", &Services::parallel_for, void>};
}

}  // namespace altgrad
