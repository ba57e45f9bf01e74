// Runs a test's body on each way of computing that this CPU has.
#pragma once

#include <catch2/catch_message.hpp>

#include "compute/kernels.hpp"
#include "compute/parallel.hpp"

namespace altgrad::test {

// Every instruction set on 1, 2 and 5 threads, and the library on the best one.
template <class Body>
void on_every_kernel(const Body& body) {
    struct Restore {
        ~Restore() {
            use_instruction_set(instruction_sets().front());
            use_engine(Engine::automatic);
            set_thread_count(1);
        }
    } const restore;
    for (const std::string& instruction_set : instruction_sets()) {
        use_instruction_set(instruction_set);
        for (const Engine engine : {Engine::tiles, Engine::library}) {
            if (engine == Engine::library && instruction_set != instruction_sets().front()) {
                continue;
            }
            use_engine(engine);
            for (const std::size_t threads : {1, 2, 5}) {
                set_thread_count(threads);
                INFO(instruction_set << ", " << name_of(engine) << ", " << threads << " threads");
                body();
            }
        }
    }
}

}  // namespace altgrad::test
