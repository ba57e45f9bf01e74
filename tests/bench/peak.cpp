// Prints, as JSON, the GFLOP/s of a large square product through each engine.
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <string>

#include "compute/kernels.hpp"
#include "compute/product.hpp"
#include "compute/random.hpp"

using namespace altgrad;

namespace {

double best_rate(std::size_t size) {
    Matrix a(size, size);
    Matrix b(size, size);
    Matrix out(size, size);
    Stream(1).uniform(a.edit(), -1, 1);
    Stream(2).uniform(b.edit(), -1, 1);
    const Product product{engine_in_use() == Engine::tiles ? Operand(a) : Operand(a.values()),
                          b.values(), Store{Panels::dense(out.edit())}};
    double best = 0;
    for (int round = 0; round < 5; ++round) {
        const auto start = std::chrono::steady_clock::now();
        multiply(product);
        const std::chrono::duration<double, std::nano> taken =
            std::chrono::steady_clock::now() - start;
        best = std::max(best, 2.0 * static_cast<double>(size * size * size) / taken.count());
    }
    return best;
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): a failure may as well end the program
int main() {
    const char* separator = "[";
    for (const Precision precision : {Precision::f32, Precision::bf16}) {
        if (precision == Precision::bf16 && !has_bf16_products()) {
            continue;
        }
        use_compute({precision});
        for (const Engine engine : {Engine::tiles, Engine::library}) {
            use_engine(engine);
            fmt::print(R"({}{{"source": "altgrad {}", "precision": "{}", "gflops": {:.1f}}})",
                       separator, name_of(engine), name_of(precision),
                       std::max(best_rate(1536), best_rate(2304)));
            separator = ",\n ";
        }
    }
    fmt::print("]\n");
}
