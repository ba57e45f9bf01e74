// Work on the process's threads. A thread gets the same range each time, so it keeps its cache.
#pragma once

#include <algorithm>
#include <cstddef>

namespace altgrad {

std::size_t thread_count();
void set_thread_count(std::size_t threads);

// Lowers thread_count() while it lives. A small network is faster on few cores: its data would
// spend longer travelling between them than being worked on.
class ThreadLimit {
public:
    explicit ThreadLimit(std::size_t most);
    ThreadLimit(const ThreadLimit&) = delete;
    ThreadLimit& operator=(const ThreadLimit&) = delete;
    ~ThreadLimit();

private:
    std::size_t before_;
};

// Calls task(context, part) for each part below `parts`, which is at most thread_count().
void run_parts(std::size_t parts, void (*task)(const void*, std::size_t), const void* context);

// `task` must not throw.
template <class Task>
void run_parts(std::size_t parts, const Task& task) {
    if (parts <= 1) {
        task(std::size_t{0});
        return;
    }
    run_parts(
        parts,
        [](const void* context, std::size_t part) { (*static_cast<const Task*>(context))(part); },
        &task);
}

// Calls body(begin, end) over [0, count), in ranges of at least `grain` items.
template <class Body>
void parallel_for(std::size_t count, std::size_t grain, const Body& body) {
    const std::size_t parts =
        std::clamp<std::size_t>(count / std::max<std::size_t>(grain, 1), 1, thread_count());
    run_parts(parts,
              [&](std::size_t part) { body(count * part / parts, count * (part + 1) / parts); });
}

// The grain at which a pass over items of this many floats repays waking a thread.
constexpr std::size_t grain_for(std::size_t floats_per_item) {
    return (4096 / std::max<std::size_t>(floats_per_item, 1)) + 1;
}

}  // namespace altgrad
