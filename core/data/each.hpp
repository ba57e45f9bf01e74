// Jobs of uneven size that may fail, on the process's threads.
#pragma once

#include <atomic>
#include <exception>
#include <vector>

#include "compute/parallel.hpp"

namespace altgrad {

// Calls job(index) for each index below `count`, then throws what the lowest one threw.
template <class Job>
void each_in_parallel(std::size_t count, const Job& job) {
    std::vector<std::exception_ptr> failures(count);
    std::atomic<std::size_t> next = 0;
    run_parts(std::min(count, thread_count()), [&](std::size_t /*part*/) {
        for (std::size_t index = next++; index < count; index = next++) {
            try {
                job(index);
            } catch (...) {
                failures[index] = std::current_exception();
            }
        }
    });
    for (const std::exception_ptr& failure : failures) {
        if (failure) {
            std::rethrow_exception(failure);
        }
    }
}

}  // namespace altgrad
