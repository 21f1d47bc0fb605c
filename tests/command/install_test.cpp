// make install and make dist.
#include <catch2/matchers/catch_matchers_string.hpp>
#include <regex>

#include "command/command.h"

using Catch::Matchers::ContainsSubstring;

TEST_CASE("The release archive works wherever it is unpacked", "[command]") {
    REQUIRE(test::makeInCheckout({"dist"}).status == 0);
    const test::Project project;
    project.write("probe.cu", test::kProbe);
    const std::string archive =
        std::filesystem::directory_iterator(test::buildDir() / "dist")->path();
    REQUIRE(project.run({"tar", "-xzf", archive, "--strip-components=1"}).status == 0);
    CHECK(project.run({"bin/simrun", "probe.cu", "-ccbin", test::compilerPath("g++"), "--", "x"})
              .out == "80 [x]");
    CHECK_THAT(project.run({"bin/simrun", "--gpu", "h300", "probe.cu"}).err,
               ContainsSubstring("a100, h100"));
    CHECK_THAT(
        project.run({"sh", "-c", "readelf -d lib/simrun/*.so* lib/simrun/simrun"}).out,
        ContainsSubstring("libcublas") && !ContainsSubstring(test::repositoryRoot().string()));
}

TEST_CASE("An installation has its own copy of a toolkit that the checkout fetched", "[command]") {
    namespace fs = std::filesystem;
    test::Project project;
    project.write("probe.cu", test::kProbe);
    const fs::path checkout = project.path() / "checkout";
    const fs::path nvcc = project.write(
        "checkout/.tools/cuda/bin/nvcc",
        "#!/bin/sh\necho \"$0\" >used\nexec '" + test::compilerPath("nvcc") + "' \"$@\"\n");
    permissions(nvcc, fs::perms::owner_all);
    project.write("checkout/common/sim/run/simrun.1", "");
    REQUIRE(
        project.run({"cp", "-a", canonical(test::installedSimrun()).parent_path(), "checkout/sim"})
            .status == 0);
    REQUIRE(project.run({"ln", "-sf", nvcc, test::compilerPath("g++"), "checkout/sim/toolchain"})
                .status == 0);
    REQUIRE(
        test::run({"sh", test::repositoryRoot() / "mk/install.sh", "sim", "../prefix", ".tools"},
                  {checkout, {}})
            .status == 0);
    remove_all(checkout);

    project.environment["NVCC"] = "";
    CHECK(project.run({"prefix/bin/simrun", "probe.cu"}).out == "80");
    CHECK_THAT(project.read("used"), ContainsSubstring("/prefix/lib/simrun/"));
}

TEST_CASE("make install replaces an earlier installation, and nothing else", "[command]") {
    const test::ScratchDir scratch;
    const std::vector<std::string> install{"install", "PREFIX=" + scratch.path().string()};
    scratch.write("bin/simrun", "a script of the user's");
    CHECK_THAT(test::makeInCheckout(install).err, ContainsSubstring("did not put there"));
    CHECK(scratch.read("bin/simrun") == "a script of the user's");

    std::filesystem::remove(scratch.path() / "bin/simrun");
    REQUIRE(test::makeInCheckout(install).status == 0);
    REQUIRE(test::makeInCheckout(install).status == 0);

    // The manual page has an entry for every option.
    const std::string page = scratch.read("share/man/man1/simrun.1");
    const std::string help = test::run({scratch.path() / "bin/simrun", "--help"}).out;
    const std::regex option("\n  --(\\w+)");
    const std::sregex_iterator first(help.begin(), help.end(), option);
    CHECK(std::distance(first, {}) >= 3);
    for (auto match = first; match != std::sregex_iterator(); ++match) {
        CHECK_THAT(page, ContainsSubstring("\\-\\-" + match->str(1)));
    }
}
