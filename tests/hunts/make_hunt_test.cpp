// make hunt, in the students' copy.
#include <catch2/matchers/catch_matchers_string.hpp>
#include <regex>

#include "publish/publishing.h"

namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::EndsWith;

constexpr const char* kFirstHunt = "hunts/1_resample.cu";

class StudentsCopy {
public:
    // The tests share one, as it takes seconds to build. Each finds the hunts as handed out.
    static const StudentsCopy& fresh() {
        static const StudentsCopy copy;
        test::shell(copy.root(), R"(rm -rf backups
            for each in hunts/originals/*.txt; do cp $each hunts/$(basename $each .txt).cu; done)");
        return copy;
    }

    std::filesystem::path root() const { return scratch_.path() / "student01's labs"; }
    std::string read(const std::string& name) const { return scratch_.read(root() / name); }

    void replace(const std::string& name, const std::string& pattern, const std::string& by) const {
        REQUIRE(std::regex_search(read(name), std::regex(pattern)));
        scratch_.write(root() / name, std::regex_replace(read(name), std::regex(pattern), by));
    }

    test::Outcome hunt(std::vector<std::string> options = {}) const {
        options.insert(options.begin(), "hunt");
        return test::makeIn(root(), options);
    }

private:
    StudentsCopy() {
        test::fetchOrSkip("markdown");
        test::shell(test::repositoryRoot(), R"(make handout LAB=0 DEST="$1")", {root()});
        test::lendBuild(root());
    }

    test::ScratchDir scratch_;
};

}  // namespace

TEST_CASE("A student finds a bug, fixes it, and starts again without loss", "[hunts]") {
    const StudentsCopy& copy = StudentsCopy::fresh();
    CHECK(test::shell(copy.root(), "grep -rlE '(BEGIN|END) FIX|WAS:|gets away' hunts docs || true")
              .empty());
    CHECK_THAT(copy.read("hunts/README.md"), ContainsSubstring("<summary>Hunt 6</summary>"));

    const std::string original = copy.read(kFirstHunt);
    const test::Outcome before = copy.hunt({"HUNT=1"});
    CHECK(before.status != 0);
    CHECK_THAT(before.err, ContainsSubstring("1_resample.cu:17: error: out-of-bounds"));
    CHECK_THAT(before.out, ContainsSubstring("not fixed: the simulator finds an error"));

    copy.replace(kFirstHunt, R"(left \+ 1)", "left + (i % kStretch > 0)");
    const std::string work = copy.read(kFirstHunt);
    const test::Outcome after = copy.hunt({"HUNT=1"});
    CHECK(after.status == 0);
    CHECK_THAT(after.out, EndsWith("Hunt 1 is fixed.\n"));

    CHECK(copy.hunt({"HUNT=1", "RESET=1"}).status == 0);
    CHECK(copy.read(kFirstHunt) == original);
    CHECK(copy.read("backups/1_resample-1.cu") == work);
}

TEST_CASE("Gutting the kernels fixes no hunt, even with its check taken out", "[hunts]") {
    const StudentsCopy& copy = StudentsCopy::fresh();
    for (const auto& entry : std::filesystem::directory_iterator(copy.root() / "hunts")) {
        if (entry.path().extension() == ".cu") {
            copy.replace(entry.path(), R"(__global__ .*\{)", "$& return;");
            copy.replace(entry.path(), R"(verdict\(wrongCount)", "verdict(0");
        }
    }
    const std::string list = copy.hunt().out;
    INFO(list);
    CHECK(
        std::regex_search(list, std::regex("(.*not fixed: the kernel .* writes no result\n){6}")));
    CHECK_THAT(list, ContainsSubstring("0 of 6 are fixed") && EndsWith("make hunt HUNT=1\n"));
}

TEST_CASE("Leaving out the faulty thread, or the launch, is no fix", "[slow][hunts]") {
    const StudentsCopy& copy = StudentsCopy::fresh();
    copy.replace(kFirstHunt, R"(if \(i < kNewCount)", "$& - 1");
    CHECK_THAT(copy.hunt({"HUNT=1"}).out, ContainsSubstring("wrong in 1 of 3997 places") &&
                                              ContainsSubstring("not fixed: it does not end"));

    copy.replace(kFirstHunt, "resample<<<.*", "return verdict(0, kNewCount);");
    CHECK_THAT(copy.hunt({"HUNT=1"}).out, ContainsSubstring("not fixed: it launches no kernel"));

    copy.replace(kFirstHunt, "hunt.h", "missing.h");
    CHECK_THAT(copy.hunt({"HUNT=1"}).out, ContainsSubstring("not fixed: it does not compile"));
}

TEST_CASE("A slip in the options of make hunt is refused with its cause", "[hunts]") {
    const StudentsCopy& copy = StudentsCopy::fresh();
    const std::vector<std::pair<std::vector<std::string>, std::string>> slips{
        {{"HUNT=7"}, "Try one of: 1 2 3 4 5 6"}, {{"HUNT=1 2"}, "names no hunt"},
        {{"LAB=0"}, "Choose a hunt with HUNT="}, {{"RESET=1"}, "concern one hunt"},
        {{"HUNT=1", "RESET=0"}, "Only RESET=1"}, {{"HUNT=1", "SOLUTION=1"}, "no solutions"},
    };
    for (const auto& [options, cause] : slips) {
        CHECK_THAT(copy.hunt(options).err, ContainsSubstring(cause));
    }
}
