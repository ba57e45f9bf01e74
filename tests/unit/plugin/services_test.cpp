// The services that keep, draw, read and report, and what every service refuses.
#include <atomic>
#include <numeric>

#include "base/log.hpp"
#include "compute/parallel.hpp"
#include "unit/plugin/desk.hpp"

using namespace altgrad;
using test::Dense;
using test::Desk;

TEST_CASE_METHOD(Desk, "state is new once, and is the snapshot's after that") {
    const ag_tensor* tensor = nullptr;
    std::int32_t is_new = 0;
    host->state(host, "count", AG_I64, 2, 1, &tensor, &is_new);
    CHECK(is_new == 1);
    auto* counts = reinterpret_cast<std::int64_t*>(map(tensor, AG_WRITE).data);
    CHECK(counts[1] == 0);
    counts[1] = INT64_MAX;
    services.end_call();

    TrainingState snapshot = state;
    const Services resumed("rule", snapshot, {}, Stream(1), {});
    void* data = nullptr;
    resumed.table()->state(resumed.table(), "count", AG_I64, 2, 1, &tensor, &is_new);
    resumed.table()->map(resumed.table(), tensor, AG_READ, &data);
    CHECK(is_new == 0);
    CHECK(static_cast<std::int64_t*>(data)[1] == INT64_MAX);
}

TEST_CASE_METHOD(Desk, "a stream repeats for one name, draw and step, and for no other") {
    const auto draw = [&](const char* name, std::uint64_t number) {
        Dense out(8, 1);
        host->random(host, name, number, AG_UNIFORM, 0, 1, out());
        return out.values;
    };
    const std::vector<float> in_create = draw("a", 0);
    services.mark_created();
    const std::vector<float> first = draw("a", 0);
    CHECK(first == draw("a", 0));
    CHECK(first != in_create);
    CHECK(first != draw("b", 0));
    CHECK(first != draw("a", 1));
    ++state.step;
    CHECK(first != draw("a", 0));
}

TEST_CASE_METHOD(Desk, "random numbers have the mean and variance asked for") {
    const auto check = [&](std::uint32_t distribution, double mean, double variance) {
        Dense out(100, 100);
        REQUIRE(host->random(host, "a", 0, distribution, 1, 3, out()) == AG_OK);
        const auto& all = out.values;
        const double found = std::accumulate(all.begin(), all.end(), 0.0) / 1e4;
        const double square = std::inner_product(all.begin(), all.end(), all.begin(), 0.0) / 1e4;
        CHECK(std::abs(found - mean) < 4 * std::sqrt(variance / 1e4));  // four standard errors
        CHECK(std::abs(square - (found * found) - variance) < 0.06 * variance);
    };
    check(AG_UNIFORM, 2, 1.0 / 3);
    check(AG_NORMAL, 1, 9);
}

TEST_CASE("read stops at the set's end, and sees weights written just before") {
    Desk* reader = nullptr;
    Batch batch{.activations = std::vector<ConstView>(3), .errors = std::vector<ConstView>(2)};
    float first_weight = 0;
    Desk desk(Output::softmax,
              {.samples = 10, .read = [&](std::size_t, std::size_t, std::size_t count) -> Batch& {
                   first_weight = *reader->state.network.layers[0].weights.packed().data;
                   batch.targets = {&first_weight, 3, count};
                   return batch;
               }});
    reader = &desk;
    const View mapped = desk.map(desk.weights(0), AG_WRITE);
    const ag_batch* chunk = nullptr;
    for (const float written : {5.0F, 6.0F}) {
        mapped(0, 0) = written;
        REQUIRE(desk.host->read(desk.host, 1, 7, UINT64_MAX, &chunk) == AG_OK);
        CHECK(first_weight == written);
    }
    CHECK(chunk->samples == 3);
    CHECK(chunk->optimizer == nullptr);
    desk.check_refused(desk.host->read(desk.host, 1, 10, 1, &chunk), "there are 10 samples");
}

TEST_CASE_METHOD(Desk, "parallel_for visits each item once, and its body can call no service") {
    set_thread_count(3);
    std::vector<int> visits(100);
    const auto visit = [](void* user, std::uint64_t begin, std::uint64_t end) {
        std::for_each(static_cast<int*>(user) + begin, static_cast<int*>(user) + end,
                      [](int& count) { ++count; });
    };
    host->parallel_for(host, 100, 7, visit, visits.data());
    host->parallel_for(host, 0, 0, visit, nullptr);
    CHECK(visits == std::vector<int>(100, 1));

    const auto report = [](void* user, std::uint64_t, std::uint64_t) {
        const auto* table = static_cast<const ag_host*>(user);
        table->progress(table, 0.5);
    };
    host->parallel_for(host, 100, 1, report, const_cast<ag_host*>(host));
    check_refused(AG_ERROR, "parallel_for: its body called `progress`");
    set_thread_count(1);
}

TEST_CASE("logs, metrics and progress reach the listener") {
    std::string heard;
    const NoteSink before = redirect_notes([&](std::string_view line) { heard += line; });
    Desk desk(
        Output::softmax, {},
        {.metric = [&](auto name, double value) { heard += fmt::format("|{}={}", name, value); },
         .progress = [](double fraction) { return fraction < 1; }});
    desk.host->log(desk.host, "two\nlines");
    desk.host->metric(desk.host, "angle", 2.5);
    redirect_notes(before);
    CHECK(heard == "rule: two\\x0alines|angle=2.5");
    CHECK(desk.host->progress(desk.host, NAN) == AG_OK);
    CHECK(desk.host->progress(desk.host, 7) == AG_CANCELLED);
    CHECK(desk.services.end_call().was_cancelled);
}

TEST_CASE_METHOD(Desk, "a tensor that can't be used is refused by name") {
    Dense square(3, 3);
    Dense out(3, 3);
    const auto times_square = [&](const ag_tensor* a) {
        return host->multiply(host, out(), a, square(), 0, 1, 0);
    };
    check_refused(times_square(nullptr), "multiply: `a` is NULL");
    check_refused(times_square(Dense(0, 3)()), "`a` is empty");
    check_refused(times_square(Dense(3, 2)()), "3 x 2 can't be multiplied by 3 x 3");
    check_refused(times_square(Dense(4, 3)()), "`out` is 3 x 3, and must be 4 x 3");
    check_refused(times_square(out()), "`out` overlaps `a`");
    check_refused(times_square(held("wide", 3, 3, AG_F64)), "`a` must be f32");
    ag_tensor unsized = *square();
    unsized.struct_size = 0;
    check_refused(times_square(&unsized), "set it to sizeof(ag_tensor)");

    const ag_tensor* state_tensor = held("b", 3, 3);
    const ag_tensor alias = to_abi(map(state_tensor, AG_WRITE));
    check_refused(host->multiply(host, &alias, state_tensor, square(), 0, 1, 0), "overlaps `a`");
    ag_tensor shifted = *square();
    shifted.data = &square.values[1];
    ag_tensor first = *square();
    shifted.cols = first.cols = 2;
    check_refused(host->activate(host, &shifted, &first, AG_TANH, AG_APPLY), "overlaps `in`");
}

TEST_CASE_METHOD(Desk, "a request that makes no sense is refused with its cause") {
    Dense a(3, 3);
    Dense b(3, 3);
    Dense error(35, 2);
    Dense input(19, 2);
    const ag_tensor* tensor = held("b", 3, 3);
    void* data = nullptr;
    const ag_batch* chunk = nullptr;
    check_refused(host->multiply(host, a(), b(), b(), 8, 1, 0), "unknown flag");
    check_refused(host->forward(host, error(), weights(0), a(), input(), AG_TANH),
                  "`bias` is 3 x 3, and must be 35 x 1");
    check_refused(host->activate(host, a(), b(), 6, AG_APPLY), "there is no activation 6");
    check_refused(host->activate(host, a(), b(), AG_TANH, 3), "there is no operation 3");
    check_refused(host->activate(host, a(), b(), AG_RELU, AG_INVERSE), "relu has no inverse");
    check_refused(host->activate(host, a(), b(), AG_SOFTMAX, AG_DERIVATIVE), "softmax has no");
    check_refused(host->loss(host, error(), error(), 1, nullptr, nullptr), "must be 3 x 2");
    check_refused(host->random(host, "a", 0, AG_UNIFORM, 1, 0, a()), "with a = 1 and b = 0");
    check_refused(host->random(host, "a", 0, AG_NORMAL, 0, NAN, a()), "b = nan");
    check_refused(host->random(host, "", 0, AG_NORMAL, 0, 1, a()), "`name` is empty");
    check_refused(host->map(host, a(), AG_READ, &data), "not a dense matrix");
    check_refused(host->map(host, tensor, 0, &data), "must be AG_READ or AG_WRITE");
    check_refused(host->state(host, "b", AG_F32, 4, 3, &tensor, nullptr), "exists as 3 x 3");
    check_refused(host->state(host, "c", AG_F32, 0, 3, &tensor, nullptr), "can't be 0 x 3");
    check_refused(host->state(host, "c", AG_F64, 1 << 20, 1 << 20, &tensor, nullptr),
                  "needs about");
    check_refused(host->state(host, "a\n", AG_F32, 1, 1, &tensor, nullptr), "printable ASCII");
    check_refused(host->set_rate(host, 2, 1), "there is no layer 2");
    check_refused(host->set_rate(host, 0, -1), "can't be multiplied by -1");
    check_refused(host->learn(host, 0, input(), error()), "`error` is 19 x 2, and must be 35 x 2");
    check_refused(host->learn(host, 0, error(), input()), "only during a step");
    const ag_optimizer stuck{sizeof stuck, AG_ADAM, 0.1, 0, 0, 1};
    check_refused(host->descend(host, tensor, a(), nullptr, &stuck), "beta1 can't be 1");
    check_refused(host->read(host, 0, 0, 1, &chunk), "only a solver");
}
