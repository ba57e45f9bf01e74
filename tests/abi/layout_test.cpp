// Every size, offset and number that a built plugin depends on. Within a major version a size may
// grow, by fields that start at or beyond the old size, and nothing else may change.
#include <altgrad/plugin.h>

#include <catch2/catch_test_macros.hpp>
#include <cstddef>
#include <vector>

namespace {

using Numbers = std::vector<std::size_t>;

}  // namespace

#define AT(field) offsetof(Struct, field)

TEST_CASE("a tensor, a layer and a network keep their layout") {
    {
        using Struct = ag_tensor;
        CHECK(Numbers{AT(struct_size), AT(dtype), AT(rows), AT(cols), AT(data), AT(storage),
                      sizeof(Struct)} == Numbers{0, 4, 8, 16, 24, 32, 40});
    }
    {
        using Struct = ag_layer;
        CHECK(Numbers{AT(struct_size), AT(kind), AT(inputs), AT(outputs), AT(weights), AT(bias),
                      AT(activation), sizeof(Struct)} == Numbers{0, 4, 8, 16, 24, 32, 40, 48});
    }
    using Struct = ag_network;
    CHECK(Numbers{AT(struct_size), AT(layer_count), AT(layers), AT(samples), AT(task),
                  AT(activation), AT(target_off), AT(target_on),
                  sizeof(Struct)} == Numbers{0, 4, 8, 16, 24, 28, 32, 36, 40});
}

TEST_CASE("an optimizer and a batch keep their layout") {
    {
        using Struct = ag_optimizer;
        CHECK(Numbers{AT(struct_size), AT(kind), AT(lr), AT(weight_decay), AT(momentum), AT(beta1),
                      AT(beta2), AT(eps),
                      sizeof(Struct)} == Numbers{0, 4, 8, 16, 24, 32, 40, 48, 56});
    }
    using Struct = ag_batch;
    CHECK(Numbers{AT(struct_size), AT(scale), AT(samples), AT(step), AT(epoch), AT(targets),
                  AT(labels), AT(activations), AT(errors), AT(optimizer),
                  sizeof(Struct)} == Numbers{0, 4, 8, 16, 24, 32, 40, 48, 56, 64, 72});
}

TEST_CASE("the host's table keeps its layout") {
    using Struct = ag_host;
    CHECK(Numbers{AT(struct_size), AT(version_minor), AT(context), AT(set_error), AT(log),
                  AT(metric), AT(progress), AT(state), AT(map),
                  AT(random)} == Numbers{0, 4, 8, 16, 24, 32, 40, 48, 56, 64});
    CHECK(Numbers{AT(multiply), AT(forward), AT(activate), AT(loss), AT(descend), AT(learn),
                  AT(set_rate), AT(read), AT(parallel_for),
                  sizeof(Struct)} == Numbers{72, 80, 88, 96, 104, 112, 120, 128, 136, 144});
}

TEST_CASE("options keep their layout") {
    {
        using Struct = ag_value;
        CHECK(Numbers{AT(number), AT(text), sizeof(Struct)} == Numbers{0, 8, 16});
    }
    using Struct = ag_option;
    CHECK(Numbers{AT(struct_size), AT(type), AT(name), AT(help), AT(default_value), AT(min),
                  AT(max), AT(choices), AT(bounds),
                  sizeof(Struct)} == Numbers{0, 4, 8, 16, 24, 40, 48, 56, 64, 72});
}

TEST_CASE("descriptors keep their layout") {
    {
        using Struct = ag_trainer;
        CHECK(Numbers{AT(struct_size), AT(level), AT(id), AT(summary), AT(options),
                      AT(option_count), AT(create),
                      AT(destroy)} == Numbers{0, 4, 8, 16, 24, 32, 40, 48});
        CHECK(Numbers{AT(signal), AT(step), AT(solve), AT(check), AT(memory), AT(after_step),
                      AT(optimizer), AT(extension),
                      sizeof(Struct)} == Numbers{56, 64, 72, 80, 88, 96, 104, 112, 120});
    }
    {
        using Struct = ag_predictor;
        CHECK(Numbers{AT(struct_size), AT(predict), sizeof(Struct)} == Numbers{0, 8, 16});
    }
    using Struct = ag_plugin;
    CHECK(Numbers{AT(struct_size), AT(version_major), AT(version_minor), AT(needs_minor),
                  AT(version), AT(trainers), AT(trainer_count),
                  sizeof(Struct)} == Numbers{0, 4, 8, 12, 16, 24, 32, 40});
}

TEST_CASE("constants keep their values") {
    CHECK(Numbers{AG_OK, AG_ERROR, AG_CANCELLED} == Numbers{0, 1, 2});
    CHECK(Numbers{AG_F32, AG_F64, AG_I64} == Numbers{0, 1, 2});
    CHECK(Numbers{AG_IDENTITY, AG_TANH, AG_SIGMOID, AG_RELU, AG_LEAKY_RELU, AG_SOFTMAX} ==
          Numbers{0, 1, 2, 3, 4, 5});
    CHECK(Numbers{AG_LAYER_DENSE, AG_CLASSIFICATION, AG_REGRESSION} == Numbers{0, 0, 1});
    CHECK(Numbers{AG_SGD, AG_ADAM, AG_ADAMW, AG_RMSPROP} == Numbers{0, 1, 2, 3});
    CHECK(Numbers{AG_READ, AG_WRITE} == Numbers{1, 2});
    CHECK(Numbers{AG_TRANSPOSE_A, AG_TRANSPOSE_B, AG_LOWER} == Numbers{1, 2, 4});
    CHECK(Numbers{AG_APPLY, AG_DERIVATIVE, AG_INVERSE} == Numbers{0, 1, 2});
    CHECK(Numbers{AG_UNIFORM, AG_NORMAL} == Numbers{0, 1});
    CHECK(Numbers{AG_OPTION_BOOL, AG_OPTION_INT, AG_OPTION_REAL, AG_OPTION_TEXT} ==
          Numbers{0, 1, 2, 3});
    CHECK(Numbers{AG_HAS_MIN, AG_HAS_MAX, AG_EXCLUDES_MIN, AG_EXCLUDES_MAX} == Numbers{1, 2, 4, 8});
    CHECK(Numbers{AG_LEVEL_SIGNAL, AG_LEVEL_STEP, AG_LEVEL_SOLVER} == Numbers{0, 1, 2});
}
