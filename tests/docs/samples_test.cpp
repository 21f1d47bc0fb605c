// The output that a page shows is real, and a handout's commands work. Output is a code block
// marked `text`, or not marked. Spacing is free in it, and "..." stands for anything.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>

#include "docs/gradings.h"
#include "sim/simulate.h"

namespace {

using Outputs = std::vector<std::string>;

bool isSampleOf(const std::string& sample, const std::string& output) {
    const std::string whole = test::squeezed(output);
    const std::regex gap(R"(\.\.\.)");
    std::size_t at = 0;
    for (std::sregex_token_iterator each(sample.begin(), sample.end(), gap, -1), end; each != end;
         ++each) {
        const std::string piece = test::squeezed(*each);
        at = whole.find(piece, at);
        if (at == std::string::npos) {
            return false;
        }
        at += piece.size();
    }
    return true;
}

// Of each ./labN in the handout's commands, run with the reference.
Outputs runPrograms(int lab) {
    const std::string name = "lab" + std::to_string(lab);
    const test::ScratchDir scratch;
    std::filesystem::create_symlink(test::buildDir() / "programs" / name / "reference",
                                    scratch.path() / name);
    for (const char* sample : {"M.txt", "N.txt"}) {
        std::filesystem::copy(test::repositoryRoot() / "data" / sample, scratch.path());
    }
    for (const char* folder : {"data", "labs"}) {
        std::filesystem::create_symlink(test::repositoryRoot() / folder, scratch.path() / folder);
    }
    const std::regex call(R"(((?:\w+=\w+ )*\./lab\d+[^#\n]*).*)");
    Outputs outputs;
    for (const test::CodeBlock& block : test::handoutOf(lab).blocks) {
        for (const std::string& command : test::allMatches(block.text, call)) {
            const test::Outcome outcome =
                test::run({"bash", "-c", command}, {scratch.path(), {{"LAB_DEVICE", "sim"}}});
            CAPTURE(command, outcome.err);
            CHECK(outcome.status == 0);
            outputs.push_back(outcome.out);
        }
    }
    CHECK(!outputs.empty());
    return outputs;
}

// A block marked `cuda` is a whole program.
Outputs runListings(const test::Page& page) {
    const std::string build = relative(test::buildDir(), test::repositoryRoot());
    Outputs outputs;
    for (const test::CodeBlock& block : page.blocks) {
        if (block.language == "cuda") {
            const test::ScratchDir scratch;
            const std::string source = scratch.write("listing.cu", block.text);
            const test::Outcome outcome = test::run(
                {"make", "sim", "BUILD=" + build, "SRC=" + source}, {test::repositoryRoot()});
            CAPTURE(page.path, outcome.err);
            CHECK(outcome.status == 0);
            outputs.push_back(outcome.out);
        }
    }
    return outputs;
}

// Of lab 3's reference without its last barrier, under its own name.
std::string raceReport() {
    const std::string barrier = "__syncthreads();";
    std::string text = test::textOf(test::referenceOf(3));
    text.erase(text.rfind(barrier), barrier.size());
    return std::regex_replace(test::gradeWithoutGpu(3, text).outcome.out,
                              std::regex(R"(\S*student01\.cu)"), "matrix_multiply.cu");
}

std::map<std::filesystem::path, Outputs> outputsByPage() {
    std::map<std::filesystem::path, Outputs> outputs = {
        {"README.md", {raceReport()}},
        {"docs/student/simulator.md",
         {test::simulate({test::caseProgram("correct_counted"), "rows-and-columns"}).outcome.err}},
    };
    for (const int lab : test::allLabs()) {
        const test::Page handout = test::handoutOf(lab);
        if (!handout.blocks.empty()) {
            outputs[handout.path] = runPrograms(lab);
            outputs[handout.path].push_back(test::referenceGrading(lab).outcome.out);
        }
    }
    return outputs;
}

}  // namespace

TEST_CASE("A sample matches only output that has all its pieces, in order", "[docs]") {
    CHECK(isSampleOf("time: ... ms\n...\nPASSED", "n: 4\ntime:   2.5 ms\nmore\n\nPASSED\n"));
    CHECK(!isSampleOf("time: ... ms\nPASSED", "time: 2.5 ms\nFAILED\n"));
    CHECK(isSampleOf("It is right.\n", "It is right. Go on."));
    CHECK(!isSampleOf("PASSED ... time", "time: 2.5 ms\nPASSED\n"));
}

TEST_CASE("Every sample of output is what the product prints", "[docs]") {
    std::map<std::filesystem::path, Outputs> known = outputsByPage();
    for (const test::Page& page : test::allPages()) {
        // Their blocks are input files, a diagram, and a lesson that the debugger's tests replay.
        if (page.path == "docs/student/matrix-files.md" || page.path == "docs/architecture.md" ||
            page.path == "docs/student/debugger.md") {
            continue;
        }
        Outputs outputs = runListings(page);
        outputs.insert(outputs.end(), known[page.path].begin(), known[page.path].end());
        for (const test::CodeBlock& block : page.blocks) {
            if (block.language.empty() || block.language == "text") {
                INFO(page.path << " shows:\n"
                               << block.text << "For a new sample, add its source "
                               << "to outputsByPage.");
                CAPTURE(outputs);
                CHECK(std::any_of(outputs.begin(), outputs.end(), [&](const std::string& output) {
                    return isSampleOf(block.text, output);
                }));
            }
        }
    }
}
