#include "config/choice.hpp"

#include <fmt/ranges.h>

#include "base/log.hpp"

namespace altgrad {

const Node* read_first(const Node& table, const Keys& keys, std::string_view name) {
    const Node* entry = table.find(name);
    for (const Key& key : keys) {
        if (entry != nullptr && key.option.name == name) {
            key.read(*entry);
        }
    }
    return entry;
}

bool is_swapped_in(const Node* choice) {
    return choice != nullptr && choice->layer > 0;
}

void read_chosen(const Node& table, const Keys& keys, const Node* choice, TableRules rules) {
    std::vector<std::string> skipped;
    rules.skipped = is_swapped_in(choice) ? &skipped : nullptr;
    read_table(table, keys, rules);
    note_skipped(rules);
}

void note_skipped(const TableRules& rules) {
    if (rules.skipped != nullptr && !rules.skipped->empty()) {
        note(fmt::format("Skipped {} {}: of no use to {}.", fmt::join(*rules.skipped, ", "),
                         rules.where, rules.chooser));
    }
}

}  // namespace altgrad
