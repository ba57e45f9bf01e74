// Calls into a trainer, in C and through the C++ layer, and what becomes of its failures.
#include "plugin/instance.hpp"

#include <altgrad/plugin.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "compute/parallel.hpp"
#include "plugin/descriptors.hpp"

using namespace altgrad;
using Catch::Matchers::ContainsSubstring;

namespace {

// Does in `signal` whatever the test has put in `body`.
struct Scripted {
    struct Options {
        std::uint8_t count = 3;
        float gain = 0.1F;
        bool on = false;
        std::string way = "first";
    };

    static void declare(ag::Declaration<Options>& trainer) {
        trainer.option("count", &Options::count, "");
        trainer.option("gain", &Options::gain, "").above(0);
        trainer.option("on", &Options::on, "");
        trainer.option("way", &Options::way, "").one_of({"first", "second"});
    }

    void signal(const ag::Batch& batch, const ag::Layer& /*layer*/, arma::fmat& out) {
        body(*this, batch, out);
    }

    Scripted(ag::Host& services, const ag::Network& network, const Options& given)
        : host(services), net(network), options(given) {}

    using Body = std::function<void(Scripted&, const ag::Batch&, arma::fmat&)>;
    static inline Body body;
    ag::Host& host;
    const ag::Network& net;
    const Options& options;
};

struct Stand {
    Stand() {
        const ag::detail::Plugin plugin(std::array{ag::signal_trainer<Scripted>("scripted")});
        trainer = read_descriptors(plugin.descriptor(), "/lib/mine.so").at(0);
    }

    void signal(const OptionValues& options = {}) {
        Instance instance(trainer, options, state, {}, Stream(1),
                          {.progress = [](double) { return false; }});
        instance.signal({std::vector<ConstView>(3), std::vector<ConstView>(2)}, 0, out.edit());
    }

    void check_fails(Scripted::Body body, const std::string& reason) {
        Scripted::body = std::move(body);
        CHECK_THROWS_WITH(signal(),
                          ContainsSubstring("trainer \"scripted\" (/lib/mine.so) failed") &&
                              ContainsSubstring(reason));
    }

    Trainer trainer;
    TrainingState state{Network({.widths = {4, 3, 2}, .bias = false})};
    Matrix out{3, 5};
};

}  // namespace

TEST_CASE_METHOD(Stand, "options arrive in their members, or are refused if they don't fit them") {
    CHECK(trainer.options[1].default_value == OptionValue(0.1));
    Scripted::Options seen;
    Scripted::body = [&](Scripted& rule, auto&, auto&) { seen = rule.options; };
    signal({{"gain", 2.5}, {"on", true}, {"way", "second"}});
    CHECK((seen.count == 3 && seen.gain == 2.5 && seen.on && seen.way == "second"));
    CHECK_THROWS_WITH(check_trainable(trainer, {{"gain", 1e39}}, state.network.architecture, {}),
                      ContainsSubstring("option \"gain\" is too far from 0"));
}

TEST_CASE_METHOD(Stand, "what is assigned to a view reaches the host, and a copy is only a copy") {
    Scripted::body = [](Scripted& rule, auto&, arma::fmat& result) {
        arma::fmat large(3, 5, arma::fill::value(7));
        result = std::move(large);
        arma::fmat copy = std::move(result);
        copy.zeros();
        rule.net.last().weights.write()(1, 2) = 9;
    };
    signal();
    CHECK(out.values()(2, 4) == 7);
    CHECK(*state.network.layers[1].weights.packed().at(1, 2) == 9);
}

TEST_CASE_METHOD(Stand, "a transposed result is refused, though it has as many elements") {
    check_fails([](auto&, auto&, arma::fmat& result) { result = arma::fmat(5, 3); },
                "it assigned another shape");
    check_fails(
        [](Scripted& rule, auto&, auto&) { rule.net.last().weights.write() = arma::fmat(3, 2); },
        "weights are width x inputs");
    check_fails(
        [](Scripted& rule, auto&, arma::fmat& result) {
            rule.host.multiply(result, arma::fmat(5, 2), rule.net.last().weights);
        },
        "the result is 5 x 3, and `out` is 3 x 5");
}

TEST_CASE_METHOD(Stand, "asking for what is not there is an error that says so") {
    check_fails([](Scripted& rule, auto&, auto&) { rule.net.last().bias.read(); },
                "without biases");
    check_fails([](Scripted& rule, auto&, auto&) { rule.net.after(rule.net.last()); },
                "there is no layer 2: the last is 1");
    check_fails([](auto&, const ag::Batch& batch, auto&) { batch.labels(); }, "class labels");
}

TEST_CASE_METHOD(Stand, "an exception becomes a message, from any thread") {
    check_fails([](auto&...) { throw std::runtime_error("no luck"); }, "failed: no luck");
    check_fails([](auto&...) { throw 7; }, "not a std::exception");
    set_thread_count(2);
    check_fails(
        [](Scripted& rule, auto&, auto&) {
            rule.host.parallel_for(2, 1, [](std::uint64_t begin, std::uint64_t) {
                if (begin == 1) {
                    throw std::runtime_error("on a worker");
                }
            });
        },
        "on a worker");
    set_thread_count(1);
    trainer.calls.signal = [](auto...) -> ag_status { throw std::runtime_error("across C"); };
    check_fails({}, "across C");
    trainer.calls.signal = [](auto...) -> ag_status { return 7; };
    check_fails({}, "it returned status 7 and no reason");
}

TEST_CASE_METHOD(Stand, "a failed service or a cancellation counts even if it is swallowed") {
    check_fails(
        [](Scripted& rule, auto&, auto&) {
            CHECK_THROWS(rule.host.set_rate(rule.net.last(), -1));
            throw std::runtime_error("a later excuse");
        },
        "set_rate: a rate can't be multiplied by -1");
    Scripted::body = [](Scripted& rule, auto&, auto&) { CHECK_THROWS(rule.host.progress(0)); };
    CHECK_THROWS_AS(signal(), Interrupted);
}

TEST_CASE_METHOD(Stand, "an instance is destroyed exactly if its create returned AG_OK") {
    static int destroyed = 0;
    static ag_status status = AG_ERROR;
    trainer.calls.destroy = [](void*) { ++destroyed; };
    trainer.calls.create = [](const ag_host* host, const ag_network*, const ag_value*, void**) {
        host->set_rate(host, 99, 1);
        return status;
    };
    check_fails({}, "there is no layer 99");
    CHECK(destroyed == 0);
    status = AG_OK;
    check_fails({}, "there is no layer 99");
    CHECK(destroyed == 1);
}
