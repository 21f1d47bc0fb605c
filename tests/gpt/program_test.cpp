// ./lab16: its text beside that of Hugging Face's transformers, and whose kernels it runs.
#include "labs/lab_runs.h"
#include "publish/publishing.h"

namespace {

void runWithTransformers(const std::string& tests) {
    test::fetchOrSkip("huggingface");
    test::fetchOrSkip("transformers");
    const test::Outcome outcome = test::run(
        {".tools/transformers/bin/python3", "-B", "tests/gpt/test_text.py", tests},
        {test::repositoryRoot(), {{"LAB16_PROGRAMS", test::buildDir() / "programs/lab16"}}});
    INFO(outcome.err);
    CHECK(outcome.status == 0);
}

}  // namespace

TEST_CASE("Lab 16 continues a text as transformers does, and refuses what it cannot use",
          "[gpt][slow]") {
    runWithTransformers("TinyModelTest");
}

TEST_CASE("Lab 16 fetches distilgpt2, and gives transformers' greedy tokens", "[gpt][slow]") {
    runWithTransformers("RealModelTest");
}

TEST_CASE("Lab 16 refuses bad arguments before it fetches anything", "[gpt]") {
    const auto run = [](const std::vector<std::string>& words) {
        return test::runLab("lab16/reference", words);
    };
    test::checkRefused(run({""}), "The prompt is empty");
    test::checkRefused(run({"The", "GPU"}), "Put the prompt in quotes");
    test::checkRefused(run({"--tokens", "3"}), "Give a prompt");
    test::checkRefused(run({"a", "--tokens", "0"}), "--tokens");
    test::checkRefused(run({"a", "--temperature", "nan"}), "from 0 to 100");
    test::checkFailed(test::runLab("lab16/skeleton", {"a", "--model", "/"}),
                      "The first stage that goes wrong is \"Embedding\"");
}

TEST_CASE("A student's lab 16 takes each earlier lab that passes, and stand-ins for the rest",
          "[gpt][slow]") {
    using Catch::Matchers::ContainsSubstring;
    test::fetchOrSkip("markdown");
    const test::ScratchDir scratch;
    const std::filesystem::path copy = scratch.path() / "student01's labs";
    test::shell(test::repositoryRoot(), R"(make handout LAB=3,13,16 DEST="$1")", {copy});
    test::lendBuild(copy);
    // Lab 13's file gets a name that lab 16's has too, and lab 3's is started but not finished.
    const std::string said = test::shell(copy, R"(export LAB_DEVICE=sim
        cp "$1" labs/lab16_gpt/gpt.cu
        { cat "$2"; echo '__global__ void geluKernel(float*, int) {}'; } >labs/lab13_softmax/softmax.cu
        echo '// started' >>labs/lab3_matrix_multiply/matrix_multiply.cu
        make lab16; ./lab16 2>advice.txt)",
                                         {test::referenceOf(16), test::referenceOf(13)});
    CHECK_THAT(said, ContainsSubstring("(lab 3):   the course's stand-in until yours passes") &&
                         ContainsSubstring("(lab 13):   yours: labs/lab13_softmax/softmax.cu") &&
                         ContainsSubstring("(lab 15): the course's stand-in\n") &&
                         Catch::Matchers::EndsWith("Test PASSED\n"));
    // The student cannot change the stand-ins, so their speed is no matter for advice.
    CHECK_THAT(test::shell(copy, "cat advice.txt"), !ContainsSubstring("stand_ins.cu"));
}
