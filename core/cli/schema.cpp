// altgrad schema
#include <fmt/format.h>

#include "cli/commands.hpp"
#include "config/json_schema.hpp"

namespace altgrad {

void add_schema_command(const Command& program) {
    program.subcommand("schema", "Print a JSON Schema of the pipeline file, for editors")
        .action([](Context& context) {
            fmt::print("{}\n", json_schema(context.catalog()));
            return 0;
        });
}

}  // namespace altgrad
