#include "base/log.hpp"

#include <fmt/format.h>

#include <utility>

namespace altgrad {
namespace {

NoteSink& current_sink() {
    static NoteSink sink = [](std::string_view line) { fmt::print(stderr, "{}\n", line); };
    return sink;
}

}  // namespace

void note(std::string_view line) {
    current_sink()(line);
}

NoteSink redirect_notes(NoteSink sink) {
    return std::exchange(current_sink(), std::move(sink));
}

NotesOnce::NotesOnce()
    : before_(redirect_notes([this](std::string_view line) {
          if (seen_.emplace(line).second) {
              before_(line);
          }
      })) {}

}  // namespace altgrad
