// altgrad plugin new NAME: writes a project from the files of sdk/templates.
#include <fmt/std.h>

#include <algorithm>
#include <map>
#include <memory>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/installation.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "run/json.hpp"

namespace altgrad {
namespace {

using Texts = std::map<std::string, std::string>;

constexpr Names<3> languages{"cpp", "c", "rust"};

struct Arguments {
    fs::path folder;
    std::string language = "cpp";
    std::string level = "signal";
};

struct Project {
    Texts templates;  // by the file that each becomes
    Texts words;      // by their placeholders
};

std::string template_text(const std::string& path) {
    static const Texts embedded{
#include "templates.inc"
    };
    return embedded.at(path);
}

std::string fill_in(std::string text, const Texts& words) {
    for (const auto& [placeholder, word] : words) {
        for (std::size_t at = 0; (at = text.find(placeholder, at)) != std::string::npos;
             at += word.size()) {
            text.replace(at, placeholder.size(), word);
        }
    }
    return text;
}

// It must do as a trainer's id, and as the name of a CMake target or a crate.
void require_good_name(const std::string& name, const Catalog& catalog) {
    if (name.empty() || name.size() > 64 || name[0] < 'a' ||
        name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") != std::string::npos) {
        throw InputError(
            "\"{}\" can't be a trainer's id: write a lower-case letter, then up to 63 of those, "
            "digits, - or _, as in my-rule",
            name);
    }
    constexpr Names<7> reserved{"all",        "clean",      "help",         "install",
                                "preinstall", "edit_cache", "rebuild_cache"};
    if (std::ranges::count(reserved, name) > 0) {
        throw InputError("CMake keeps the name \"{0}\" for itself: try {0}-rule", name);
    }
    if (const Trainer* taken = catalog.find(name)) {
        throw InputError("there is a trainer \"{0}\" already, in {1}: try my-{0}", name,
                         taken->library.path);
    }
}

Project plan_project(const Arguments& arguments, const std::string& name) {
    if (arguments.language != "cpp" && arguments.level != "signal") {
        throw InputError("the {} level has a template only in C++: leave out --lang or --level",
                         arguments.level);
    }
    Project project{
        {{"README.md", "README.md"},
         {".gitignore", "gitignore"},
         {"pipeline.toml", arguments.level == "solver" ? "solver.toml" : "descent.toml"}},
        {{"@NAME@", name}, {"@PREFIX@", installation_folder().string()}}};
    Texts& words = project.words;
    if (arguments.language == "rust") {
        std::string crate = name;
        std::ranges::replace(crate, '-', '_');
        words.insert({{"@SOURCE@", "src/lib.rs"},
                      {"@BUILD@", "cargo build --release"},
                      {"@OUTPUT@", "target/release"},
                      {"@LIBRARY@", "lib" + crate + ".so"}});
        project.templates.insert({{"Cargo.toml", "rust/Cargo.toml.in"},
                                  {"src/lib.rs", "rust/signal.rs"},
                                  {"src/altgrad.rs", "rust/altgrad.rs"}});
    } else {
        const std::string source = "rule." + arguments.language;
        words.insert({{"@SOURCE@", source},
                      {"@LANGUAGE@", arguments.language == "c" ? "C" : "CXX"},
                      {"@BUILD@", "cmake -B build && cmake --build build"},
                      {"@OUTPUT@", "build"},
                      {"@LIBRARY@", name + ".so"}});
        project.templates.insert(
            {{"CMakeLists.txt", "CMakeLists.txt.in"},
             {source, fmt::format("{0}/{1}.{0}", arguments.language, arguments.level)}});
    }
    words["@COMMANDS@"] = fill_in(
        "@BUILD@\naltgrad plugin check @OUTPUT@/@LIBRARY@\n"
        "altgrad run pipeline.toml --plugin-dir @OUTPUT@",
        words);
    return project;
}

int create_project(Context& context, const Arguments& arguments) {
    const fs::path folder = (arguments.folder / "").parent_path();  // without a final slash
    const std::string name = folder.filename().string();
    require_good_name(name, context.catalog());
    const Project project = plan_project(arguments, name);
    if (fs::exists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder))) {
        throw InputError("{} exists already: remove it, or choose another name", folder);
    }
    Json files = Json::array();
    for (const auto& [file, source] : project.templates) {
        std::error_code ignored;  // write_file names the cause
        fs::create_directories((folder / file).parent_path(), ignored);
        write_file(folder / file, fill_in(template_text(source), project.words));
        files.push_back(file);
    }
    if (context.json) {
        fmt::print("{}\n", json_text({{"folder", folder.string()}, {"files", files}}, 2));
    } else {
        fmt::print("The rule is in {}. To build, check and compare it with bp:\n\ncd {}\n{}\n",
                   printable((folder / project.words.at("@SOURCE@")).string()),
                   printable(shell_word(folder.string())), project.words.at("@COMMANDS@"));
    }
    return 0;
}

}  // namespace

void add_plugin_new_command(const Command& plugin) {
    const auto arguments = std::make_shared<Arguments>();
    const Command command = plugin.subcommand("new", "Write a project with a rule that learns");
    command.argument("NAME", &arguments->folder, "The new folder, and the trainer's id");
    command.choice("--lang", languages, &arguments->language, "The language (cpp)");
    command.choice("--level", names_of(Level{}), &arguments->level,
                   "What the rule decides: a hidden layer's error (signal, the default), a batch's "
                   "update, or the weights from all the data");
    command.action([arguments](Context& context) { return create_project(context, *arguments); });
}

}  // namespace altgrad
