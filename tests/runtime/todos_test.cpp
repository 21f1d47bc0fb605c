#include "runtime/todos.h"

#include <catch2/catch_test_macros.hpp>
#include <string>

namespace {

bool isOpen(const std::string& body) {
    return !course::findOpenTodos("  // TODO 1: Do it.\n" + body + "  // End of TODO 1.\n").empty();
}

}  // namespace

TEST_CASE("A TODO is open until it holds code", "[runtime][todos]") {
    CHECK(isOpen(""));
    CHECK(isOpen("\n \t\r\n  // more words\n"));
    CHECK(isOpen("/* int i;\n   int j; */ // later\n"));
    CHECK(isOpen("// a /* in a line comment\n"));

    CHECK_FALSE(isOpen("  int i = 0;  // a start\n"));
    CHECK_FALSE(isOpen("/* first */ int i;\n"));
    CHECK_FALSE(isOpen("// a /* in a line comment\nint i;\n"));
}

TEST_CASE("Open TODOs are listed with their lines", "[runtime][todos]") {
    const auto open = course::findOpenTodos(
        "// TODO 1: Done.\r\nf();\r\n// End of TODO 1.\r\n"
        "// TODO 2: Its end mark was deleted.\r\n"
        "// TODO: the student's own note\r\n"
        "// TODO 12: Open.\r\n\r\n// End of TODO 12.");
    REQUIRE(open.size() == 1);
    CHECK(open[0].number == 12);
    CHECK(open[0].line == 6);
}
