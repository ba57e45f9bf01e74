// Tables in which one key decides what the others are: a stage's trainer, an optimizer's kind.
#pragma once

#include <functional>
#include <string>

#include "config/key.hpp"

namespace altgrad {

// Reads only the entry `name` of `table`, if it is there, and returns it.
const Node* read_first(const Node& table, const Keys& keys, std::string_view name);

// Whether an override set it.
bool is_swapped_in(const Node* choice);

// Reads a table whose keys depend on `choice`, which may be null. Keys that are not in use are
// refused, unless an override made the choice: then they are skipped, with a note.
void read_chosen(const Node& table, const Keys& keys, const Node* choice, TableRules rules);

void note_skipped(const TableRules& rules);

}  // namespace altgrad
