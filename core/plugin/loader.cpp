#include "plugin/loader.hpp"

#include <boost/dll/library_info.hpp>
#include <boost/dll/shared_library.hpp>

#include "base/child.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "plugin/descriptors.hpp"
#include "plugin/running.hpp"

namespace altgrad {
namespace {

std::string entry_point(int major) {
    return fmt::format("ag_plugin_v{}", major);
}

// Lazy binding would turn a missing symbol into a crash in the middle of training.
boost::dll::shared_library& open_for_good(const fs::path& path) {
    static auto& open = *new std::vector<boost::dll::shared_library>;
    try {
        return open.emplace_back(
            path, boost::dll::load_mode::rtld_now | boost::dll::load_mode::rtld_local);
    } catch (const std::system_error& error) {
        // Boost's words around the system's would only mislead.
        std::string_view text = error.what();
        constexpr std::string_view opening = "(dlerror system message: ";
        if (const std::size_t start = text.find(opening); start != std::string_view::npos) {
            text = text.substr(0, text.rfind(')')).substr(start + opening.size());
        }
        throw InputError("it can't be loaded: {}", text);
    }
}

std::vector<Trainer> read_library(const fs::path& path) {
    const Running running(path);
    const boost::dll::shared_library& library = open_for_good(path);
    if (const std::string entry = entry_point(AG_VERSION_MAJOR); library.has(entry)) {
        const ag_plugin* descriptor = library.get<const ag_plugin*()>(entry)();
        if (descriptor == nullptr) {
            throw InputError("{} returned NULL, as it does in C++ if a declare() throws", entry);
        }
        return read_descriptors(descriptor, path);
    }
    for (int major = 0; major < 100; ++major) {
        if (library.has(entry_point(major))) {
            throw InputError("it is built for plugin interface {}, and this altgrad has {}.{}",
                             major, AG_VERSION_MAJOR, AG_VERSION_MINOR);
        }
    }
    throw InputError("it is not an altgrad plugin: it does not export {}",
                     entry_point(AG_VERSION_MAJOR));
}

void load(Loaded& library) {
    try {
        library.trainers = read_library(library.path);
    } catch (const InputError& error) {
        library.refusal = error.what();
    }
}

// Refuses those that a process does not survive. One child does for all that are sound.
void refuse_fatal(std::span<Loaded> libraries, std::chrono::milliseconds limit) {
    while (!libraries.empty()) {
        const ChildOutcome outcome = run_in_child(limit, [&](const Say& say) {
            for (std::size_t index = 0; index < libraries.size(); ++index) {
                say(std::to_string(index));
                load(libraries[index]);
            }
        });
        if (!outcome.mishap) {
            return;
        }
        const std::size_t index = std::strtoul(outcome.said.c_str(), nullptr, 10);
        libraries[index].refusal = fmt::format(
            "it {} while being loaded: the file is cut short, or an initializer or {} is at fault",
            *outcome.mishap, entry_point(AG_VERSION_MAJOR));
        libraries = libraries.subspan(index + 1);
    }
}

}  // namespace

std::vector<Loaded> load_libraries(std::span<const fs::path> paths,
                                   std::chrono::milliseconds limit) {
    std::vector<Loaded> libraries;
    for (const fs::path& path : paths) {
        libraries.push_back({fs::absolute(path)});
    }
    refuse_fatal(libraries, limit);
    for (Loaded& library : libraries) {
        if (!library.refusal) {
            load(library);
        }
    }
    return libraries;
}

std::vector<std::string> stray_exports(const fs::path& path) {
    std::vector<std::string> names = boost::dll::library_info(path).symbols();
    std::erase_if(names, [](const std::string& name) { return name.starts_with("ag_plugin_v"); });
    return names;
}

}  // namespace altgrad
