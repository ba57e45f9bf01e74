// The host's table on a small network, to call as a plugin would, and plain matrices to compare.
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>
#include <random>
#include <vector>

#include "model/init.hpp"
#include "plugin/abi.hpp"
#include "plugin/services.hpp"

namespace altgrad::test {

// Exactly as large as its numbers, so that the sanitizer sees a service overrun it.
struct Dense {
    Dense(std::size_t height, std::size_t width, unsigned seed = 1)
        : rows(height), cols(width), values(height * width) {
        std::mt19937 bits(seed);
        for (float& value : values) {
            value = std::uniform_real_distribution<float>(-1, 1)(bits);
        }
    }
    explicit Dense(ConstView view)
        : rows(view.rows), cols(view.cols), values(view.begin(), view.end()) {}

    float& at(std::size_t row, std::size_t col) { return values[row + (col * rows)]; }
    float at(std::size_t row, std::size_t col) const { return values[row + (col * rows)]; }

    const ag_tensor* operator()() {
        described = to_abi(ConstView{values.data(), rows, cols});
        return &described;
    }

    template <class Formula>  // of a row and a column
    static Dense of(std::size_t rows, std::size_t cols, const Formula& formula) {
        Dense result(rows, cols);
        for (std::size_t index = 0; index < rows * cols; ++index) {
            result.values[index] = static_cast<float>(formula(index % rows, index / rows));
        }
        return result;
    }

    Dense t() const {
        return of(cols, rows, [&](auto row, auto col) { return at(col, row); });
    }

    Dense operator*(const Dense& right) const {
        return of(rows, right.cols, [&](auto row, auto col) {
            double sum = 0;
            for (std::size_t term = 0; term < cols; ++term) {
                sum += static_cast<double>(at(row, term)) * right.at(term, col);
            }
            return sum;
        });
    }

    Dense plus(double factor, const Dense& other) const {
        return of(rows, cols,
                  [&](auto row, auto col) { return at(row, col) + (factor * other.at(row, col)); });
    }

    // Sums here have at most 35 terms of about 1, so f32 errs by a few millionths.
    bool is_near(const Dense& other) const {
        return rows == other.rows && std::ranges::equal(values, other.values, [](float a, float b) {
                   return std::abs(a - b) <= 2e-5 * (1 + std::abs(b));
               });
    }

    std::size_t rows;
    std::size_t cols;
    std::vector<float> values;
    ag_tensor described{};
};

struct Desk {
    explicit Desk(Output output = Output::softmax, Problem problem = {}, Listener listener = {})
        : state{random_network({{19, 35, 3}, Activation::tanh, output}, {InitKind::xavier}, 1)},
          services("rule", state, std::move(problem), Stream(1), std::move(listener)),
          host(services.table()) {}

    const ag_tensor* weights(std::size_t layer) const {
        return services.network()->layers[layer]->weights;
    }

    const ag_tensor* held(const char* name, std::size_t rows, std::size_t cols,
                          ag_dtype dtype = AG_F32) const {
        const ag_tensor* tensor = nullptr;
        REQUIRE(host->state(host, name, dtype, rows, cols, &tensor, nullptr) == AG_OK);
        return tensor;
    }

    View map(const ag_tensor* tensor, std::uint32_t access) const {
        void* data = nullptr;
        REQUIRE(host->map(host, tensor, access, &data) == AG_OK);
        return {static_cast<float*>(data), tensor->rows, tensor->cols};
    }

    // Without mapping it.
    static Dense numbers(const ag_tensor* tensor) {
        return Dense(Matrix(tensor->storage->parameter.values()).values());
    }

    void check_refused(ag_status status, const std::string& reason) {
        CHECK(status == AG_ERROR);
        CHECK_THAT(services.end_call().reason.value_or(""),
                   Catch::Matchers::ContainsSubstring(reason));
    }

    TrainingState state;
    Services services;
    const ag_host* host;
};

}  // namespace altgrad::test
