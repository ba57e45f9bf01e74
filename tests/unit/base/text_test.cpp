// Users' text in terminals, folder names and shell commands.
#include "base/text.hpp"

#include <catch2/catch_test_macros.hpp>

using namespace altgrad;

TEST_CASE("control characters are escaped, and other text is left alone") {
    CHECK(printable("a\x1b[31m\r\tb\né日") == "a\\x1b[31m\\x0d\tb\né日");
    CHECK(printable("\u009b1m") == "\\xc2\\x9b1m");
    CHECK(printable_line("a\nb") == "a\\x0ab");
}

TEST_CASE("a folder's name stays one visible folder") {
    CHECK(folder_name("lr=0.1,naïve") == "lr=0.1,naïve");
    CHECK(folder_name("../up") == "_._up");
    CHECK(folder_name("-rf *") == "_rf__");
    CHECK(folder_name("") == "_");
}

TEST_CASE("a long folder name is cut between characters") {
    CHECK(folder_name(std::string(199, 'a') + "é") == std::string(199, 'a'));
}

TEST_CASE("a shell word is quoted only if it must be") {
    CHECK(shell_word("stage.1.lr=1e-3") == "stage.1.lr=1e-3");
    CHECK(shell_word("it's $HOME") == "'it'\\''s $HOME'");
    CHECK(shell_word("") == "''");
}
