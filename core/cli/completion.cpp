// altgrad completion bash|zsh, and the hidden command that those scripts ask for words.
#include <algorithm>
#include <memory>
#include <sstream>

#include "base/error.hpp"
#include "cli/commands.hpp"

namespace altgrad {
namespace {

// Where there is no word to offer, both fall back on file names.
const std::map<std::string, std::string_view> scripts = {{"bash", R"sh(_altgrad() {
    mapfile -t COMPREPLY < <("${1/#\~/$HOME}" complete -- "${COMP_LINE:0:COMP_POINT}" 2>/dev/null)
    if [[ $COMP_WORDBREAKS == *=* ]]; then
        COMPREPLY=("${COMPREPLY[@]##*=}")
    fi
}
complete -o default -F _altgrad altgrad
)sh"},
                                                         {"zsh", R"sh(_altgrad() {
    local -a found
    found=(${(f)"$(${~words[1]} complete -- "${(j: :)words[1,CURRENT]}" 2>/dev/null)"})
    compadd -a found || _files
}
compdef _altgrad altgrad
)sh"}};

int print_script(const std::string& shell) {
    if (!scripts.contains(shell)) {
        throw InputError("there is completion for bash and zsh, and none for \"{}\"", shell);
    }
    fmt::print("{}", scripts.at(shell));
    return 0;
}

std::vector<std::string> candidates(Context& context, const std::string& before,
                                    const std::string& typed) {
    std::string command = "altgrad";
    std::string previous;
    std::istringstream words(before);
    for (std::string word; words >> word; previous = word) {
        if (!word.starts_with('-') && context.vocabulary.contains(word) &&
            std::ranges::count(context.vocabulary.at(command), word) > 0) {
            command = word;
        }
    }
    const std::string key = typed.substr(0, typed.find('=') + 1);
    if (key.ends_with(".trainer=") || (command == "trainers" && !typed.starts_with('-'))) {
        std::vector<std::string> ids;
        for (const Trainer& trainer : context.catalog().trainers) {
            ids.push_back(key + trainer.id);
        }
        return ids;
    }
    const bool is_value = previous.starts_with('-') && context.vocabulary.contains(previous);
    return context.vocabulary.at(is_value ? previous : command);
}

int complete(Context& context, const std::string& line) {
    const std::size_t start = line.rfind(' ') + 1;
    const std::string typed = line.substr(start);
    for (const std::string& word : candidates(context, line.substr(0, start), typed)) {
        // Options only once they are begun, or they would hide the file names.
        if (word.starts_with(typed) && word.starts_with('-') == typed.starts_with('-')) {
            fmt::print("{}\n", word);
        }
    }
    return 0;
}

}  // namespace

void add_completion_commands(const Command& program) {
    const auto text = std::make_shared<std::string>();
    const Command script = program.subcommand("completion", "Print a shell's completion script");
    script.argument("SHELL", text.get(),
                    "bash or zsh; load it with source <(altgrad completion SHELL)");
    for (const auto& [shell, body] : scripts) {
        script.suggest(shell);
    }
    script.action([text](Context& /*context*/) { return print_script(*text); });

    const Command words = program.subcommand("complete", "");
    words.argument("LINE", text.get(), "A command line, up to the cursor");
    words.action([text](Context& context) { return complete(context, *text); });
}

}  // namespace altgrad
