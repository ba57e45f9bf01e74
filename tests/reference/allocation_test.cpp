// Counts allocations through the sanitizer's hook, which sees those of every library.
#include <atomic>
#include <catch2/catch_test_macros.hpp>

#include "reference/rig.hpp"

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::weak]] int __sanitizer_install_malloc_and_free_hooks(
    void (*)(const volatile void*, std::size_t), void (*)(const volatile void*));

namespace altgrad::reference {

TEST_CASE("after the first epoch, a step allocates nothing") {
    if (__sanitizer_install_malloc_and_free_hooks == nullptr) {
        SKIP("needs AddressSanitizer");
    }
    static std::atomic<int> allocations;
    __sanitizer_install_malloc_and_free_hooks(
        [](const volatile void*, std::size_t) { ++allocations; }, [](const volatile void*) {});
    for (const Trainer& trainer : catalog().trainers) {
        if (trainer.level == Level::solver) {
            continue;
        }
        CAPTURE(trainer.id);
        Rig rig(trainer.id, {.activation = Activation::relu});
        rig.learner();
        const Stage stage{.trainer = &trainer, .batch = 8, .dropout = 0.1};
        TrainingState state{rig.state.network};
        Learner learner(stage, 1, rig.samples(), state);  // the rig's own keeps records
        const auto allocations_in_epoch = [&] {
            const int before = allocations;
            while (!learner.train_batch()) {
            }
            return allocations - before;
        };
        CHECK(allocations_in_epoch() > 0);
        CHECK(allocations_in_epoch() == 0);
    }
}

}  // namespace altgrad::reference
