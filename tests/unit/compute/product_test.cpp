// Every product is compared with plain loops in f64.
#include "compute/product.hpp"

#include <algorithm>
#include <bit>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <functional>
#include <limits>
#include <random>
#include <vector>

#include "compute/random.hpp"
#include "support/kernels.hpp"

using namespace altgrad;

namespace {

Matrix random_matrix(std::size_t rows, std::size_t cols, std::uint64_t seed) {
    Matrix matrix(rows, cols);
    Stream(seed).uniform(matrix.edit(), -1, 1);
    return matrix;
}

float nearest_bf16(float value) {
    const auto bits = std::bit_cast<std::uint32_t>(value);
    return std::bit_cast<float>((bits + 0x7fff + ((bits >> 16) & 1)) & 0xffff0000);
}

// op(a) op(b), of rows x depth by depth x cols.
struct Case {
    Case(std::size_t m, std::size_t n, std::size_t k, unsigned form, bool bf16 = false,
         const std::function<void(View)>& change_b = {})
        : rows(m),
          cols(n),
          depth(k),
          flip_a((form & 1) != 0),
          flip_b((form & 2) != 0),
          packed((form & 4) != 0),
          a(flip_a ? random_matrix(k, m, 1) : random_matrix(m, k, 1)),
          b(flip_b ? random_matrix(n, k, 2) : random_matrix(k, n, 2)),
          expected(m * n) {
        if (change_b) {
            change_b(b.edit());
        }
        std::vector<double> left = terms_in_order(a.values(), !flip_a, bf16);
        std::vector<double> right = terms_in_order(b.values(), flip_b, bf16);
        for (std::size_t at = 0; at < m * n; ++at) {
            const double* x = &left[at % m * k];
            const double* y = &right[at / m * k];
            double sum = 0;
            for (std::size_t term = 0; term < k; ++term) {
                sum += x[term] * y[term];
            }
            expected[at] = sum;
        }
    }

    static std::vector<double> terms_in_order(ConstView from, bool transposed, bool bf16) {
        std::vector<double> terms(from.size());
        for (std::size_t at = 0; at < terms.size(); ++at) {
            const float value = transposed ? from(at / from.cols, at % from.cols) : from.data[at];
            terms[at] = bf16 ? nearest_bf16(value) : value;
        }
        return terms;
    }

    void compute(const Outcome& outcome, bool lower = false) const {
        Product product{packed ? Operand(a) : Operand(a.values()), b.values(), outcome, lower};
        product.a.transposed = flip_a;
        product.b.transposed = flip_b;
        multiply(product);
    }

    // Each of `depth` roundings is within epsilon of a partial sum near sqrt(depth), and they
    // add up as a random walk.
    double tolerance() const {
        return 2 * std::numeric_limits<float>::epsilon() * static_cast<double>(depth + 4);
    }

    template <class T, class Wanted>
    void check(const T* actual, const Wanted& wanted) const {
        std::size_t wrong = 0;
        const double allowed = tolerance() + rounding;
        for (std::size_t at = 0; at < expected.size(); ++at) {
            wrong += std::abs(actual[at] - wanted(at)) <= allowed ? 0 : 1;
        }
        INFO(rows << " x " << cols << " x " << depth << ", a' " << flip_a << ", b' " << flip_b
                  << ", packed " << packed);
        CHECK(wrong == 0);
    }

    // The result goes between guards, over NaNs that must not be read.
    void check_plain() const {
        constexpr std::size_t guard = 32;
        std::vector<float> memory(expected.size() + (2 * guard), NAN);
        compute(Store{Panels::dense({&memory[guard], rows, cols})});
        check(&memory[guard], [&](std::size_t at) { return expected[at]; });
        const auto is_nan = [](float value) { return std::isnan(value); };
        CHECK(std::all_of(memory.begin(), memory.begin() + guard, is_nan));
        CHECK(std::all_of(memory.end() - guard, memory.end(), is_nan));
    }

    std::size_t rows, cols, depth;
    bool flip_a, flip_b, packed;
    Matrix a, b;
    std::vector<double> expected;
    double rounding = 0;  // allowed on top, where `expected` is of unrounded operands
};

std::vector<Case> awkward_cases(bool bf16) {
    std::mt19937 random(7);
    std::vector<Case> cases;
    for (unsigned form = 0; form < 8; ++form) {
        cases.emplace_back(1, 1, 1, form, bf16);
        cases.emplace_back(33, 1, 530, form, bf16);
        for (int draw = 0; draw < 3; ++draw) {
            cases.emplace_back(1 + (random() % 140), 1 + (random() % 50), 1 + (random() % 300),
                               form, bf16);
        }
    }
    return cases;
}

}  // namespace

TEST_CASE("a product is right in every form, at awkward sizes") {
    const std::vector<Case> cases = awkward_cases(false);
    test::on_every_kernel([&] { std::ranges::for_each(cases, &Case::check_plain); });
}

TEST_CASE("a product larger than a cache block in each direction is right") {
    const std::vector<Case> cases{
        {2100, 3, 260, 4}, {5, 4200, 17, 2}, {1050, 260, 500, 3}, {270, 18, 1024, 4}};
    for (const Engine engine : {Engine::tiles, Engine::library}) {
        use_engine(engine);
        set_thread_count(1);
        std::ranges::for_each(cases, &Case::check_plain);
    }
    use_engine(Engine::automatic);
}

TEST_CASE("a product is right when most of one operand is a plain background") {
    std::mt19937 random(11);
    std::vector<Case> cases;
    for (unsigned form = 0; form < 8; ++form) {
        for (const float background : {0.0F, -1.0F}) {
            const auto cover = [&](View b) {
                std::ranges::replace_if(b, [&](float) { return random() % 8 != 0; }, background);
            };
            cases.emplace_back(64 + (random() % 300), 8 + (random() % 140), 1 + (random() % 300),
                               form, false, cover);
        }
    }
    cases.emplace_back(70, 1, 300, 4, false, [](View b) { std::ranges::fill(b, 0); });
    test::on_every_kernel([&] { std::ranges::for_each(cases, &Case::check_plain); });
}

TEST_CASE("a product is right when only the columns looked at are plain") {
    const auto mislead = [](View b) {
        for (std::size_t quarter = 0; quarter < 4; ++quarter) {
            std::ranges::fill(b.column(quarter * b.cols / 4), -1);
        }
    };
    // Blocks with the most entries, and with the most columns.
    const std::vector<Case> cases{{65, 800, 128, 4, false, mislead},
                                  {65, 800, 128, 2, false, mislead},
                                  {65, 6400, 16, 2, false, mislead}};
    set_thread_count(1);
    std::ranges::for_each(cases, &Case::check_plain);
}

TEST_CASE("in bf16, the tiles round the operands and sum in f32") {
    const std::vector<Case> cases = awkward_cases(true);
    use_precision(Precision::bf16);
    test::on_every_kernel([&] {
        if (engine_in_use() == Engine::tiles) {  // oneDNN may round, and need not
            std::ranges::for_each(cases, &Case::check_plain);
        }
    });
    use_precision(Precision::f32);
}

TEST_CASE("in bf16, whoever computes a large product is within the operands' rounding") {
    std::vector<Case> cases;
    for (unsigned form = 0; form < 8; ++form) {
        // Each term is off by about a thousandth, and the errors add up as a random walk.
        cases.emplace_back(131, 67, 99, form).rounding = 0.005 * std::sqrt(99);
    }
    use_precision(Precision::bf16);
    for (const Engine engine : {Engine::library, Engine::automatic}) {
        use_engine(engine);
        std::ranges::for_each(cases, &Case::check_plain);
    }
    use_precision(Precision::f32);
}

TEST_CASE("scaling, a bias and an activation are applied to a dense or packed result") {
    const Case product(75, 37, 290, 4);
    const Matrix bias = random_matrix(75, 1, 3);
    const Matrix before = random_matrix(75, 37, 4);
    test::on_every_kernel([&] {
        for (const bool packed : {false, true}) {
            Matrix out = before;
            product.compute(Store{packed ? out.edit_packed() : Panels::dense(out.edit()), 0.25F, -2,
                                  bias.values().data, Activation::tanh});
            product.check(out.values().data, [&](std::size_t at) {
                return std::tanh((0.25 * product.expected[at]) - (2 * before.values().data[at]) +
                                 bias.values().data[at % 75]);
            });
        }
    });
}

TEST_CASE("lower triangles add up in f64") {
    const Case product(530, 530, 9, 2);
    test::on_every_kernel([&] {
        std::vector<double> sum(product.expected.size(), 1e6);  // which f32 could not add to
        product.compute(StoreWide{{sum.data(), 530, 530}, 1, 1}, true);
        product.check(sum.data(), [&](std::size_t at) {
            return at % 530 >= at / 530 ? 1e6 + product.expected[at] : sum[at];
        });
    });
}

TEST_CASE("an update spends the product as its gradient") {
    const Case product(83, 45, 300, 2);
    const Matrix before = random_matrix(83, 45, 5);
    test::on_every_kernel([&] {
        Matrix weights = before;
        product.compute(Update{{.rate = 0.5F, .decay = 0.25F}, weights.edit_packed()});
        product.check(weights.values().data, [&](std::size_t at) {
            const double weight = before.values().data[at];
            return weight - (0.5 * (product.expected[at] + (0.25 * weight)));
        });
    });
}

TEST_CASE("products whose terms the threads share are right, forward and back") {
    const std::vector<Case> cases{{301, 3, 433, 5}, {10, 70, 1001, 4}, {19, 999, 41, 4}};
    test::on_every_kernel([&] { std::ranges::for_each(cases, &Case::check_plain); });
}

TEST_CASE("a matrix's dense and packed forms follow each other") {
    Matrix matrix(19, 3);
    matrix.edit()(17, 2) = 5;
    CHECK(*matrix.packed().at(17, 2) == 5);
    *matrix.edit_packed().at(18, 0) = NAN;
    const Matrix copy = matrix;
    CHECK(copy.values()(17, 2) == 5);
    CHECK_FALSE(copy.is_finite());
    matrix.edit()(18, 0) = 1;
    CHECK(matrix.is_finite());
    CHECK(*matrix.packed().at(18, 0) == 1);
}
