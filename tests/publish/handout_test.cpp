// make handout: what students get, what they do not, and that it works.
#include <catch2/matchers/catch_matchers_string.hpp>
#include <map>
#include <numeric>
#include <regex>
#include <set>
#include <sstream>

#include "publish/publishing.h"

namespace {

namespace fs = std::filesystem;
using Catch::Matchers::ContainsSubstring;
using Texts = std::map<std::string, std::string>;

constexpr const char* kLab1File = "labs/lab1_dot_product/dot_product.cu";

// An instructor's checkout, which a test may change.
struct Checkout : test::ScratchDir {
    Checkout() {
        test::fetchOrSkip("markdown");
        test::shell(test::repositoryRoot(),
                    R"(mkdir "$1"; cp -r Makefile README.md .gitignore .clang-format .devcontainer \
                       colab.ipynb common data docs hunts labs mk solutions tests "$1"
                       ln -s "$PWD/.tools" "$1")",
                    {path() / "course"});
    }

    test::Outcome handout(std::vector<std::string> options = {}) const {
        options.insert(options.begin(), {"handout", "DEST=../the class's copy"});
        return test::makeIn(path() / "course", options);
    }

    fs::path copy() const { return path() / "the class's copy"; }

    void append(const std::string& name, const std::string& text) const {
        write("course/" + name, read("course/" + name) + text);
    }

    Texts textsIn(const fs::path& folder) const {
        Texts texts;
        for (const auto& entry : fs::recursive_directory_iterator(folder)) {
            if (entry.is_regular_file()) {
                texts[entry.path().lexically_relative(folder)] = read(entry.path());
            }
        }
        return texts;
    }

    Texts unzipped() const {
        fs::remove_all(path() / "unzipped");
        test::shell(path(), R"(python3 -m zipfile -e "$1.zip" unzipped)", {copy()});
        return textsIn(path() / "unzipped" / copy().filename());
    }
};

// Without spaces, so that another layout hides nothing. `float sum;` is nobody's secret.
std::vector<std::string> bareLines(const std::string& text) {
    std::vector<std::string> lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);) {
        line.erase(std::remove(line.begin(), line.end(), ' '), line.end());
        if (line.size() > 2 &&
            (line.back() != ';' || line.find_first_of("=([") != std::string::npos)) {
            lines.push_back(line);
        }
    }
    return lines;
}

// Every two neighbouring lines of a solution's TODOs, and every four of any other file beside it.
std::set<std::string> passagesOf(const std::string& text, std::size_t length, bool inTodosOnly) {
    std::set<std::string> passages;
    std::vector<std::string> run;
    bool isInside = !inTodosOnly;
    for (const std::string& line : bareLines(text)) {
        if (line == "//BEGINSOLUTION" || line == "//ENDSOLUTION") {
            isInside = line[2] == 'B';
            run.clear();
        } else if (isInside) {
            run.push_back(line);
            if (run.size() >= length) {
                passages.insert(std::accumulate(run.end() - static_cast<std::ptrdiff_t>(length),
                                                run.end(), std::string()));
            }
        }
    }
    return passages;
}

// The files of the copy that hold text which only the solutions should.
std::set<std::string> leaksIn(const Texts& copy, const Texts& solutions) {
    std::set<std::string> secret;
    for (const auto& [name, text] : solutions) {
        secret.merge(passagesOf(text, 2, true));
        secret.merge(passagesOf(text, 4, false));
    }
    for (const auto& [name, text] : copy) {
        if (fs::path(name).filename() == "skeleton.txt" || name.rfind("hunts/originals/", 0) == 0) {
            for (const std::string& passage : passagesOf(text, 4, false)) {
                secret.erase(passage);
            }
        }
    }
    std::set<std::string> leaks;
    for (const auto& [name, text] : copy) {
        for (const std::size_t length : {2, 4}) {
            for (const std::string& passage : passagesOf(text, length, false)) {
                if (secret.count(passage) != 0) {
                    leaks.insert(name);
                }
            }
        }
    }
    return leaks;
}

void checkPagesPointInside(const fs::path& root, const Texts& copy) {
    const std::string help = test::makeIn(root, {"help"}).out;
    CHECK_THAT(help, !ContainsSubstring("SOLUTION") && !ContainsSubstring("maintainers"));
    const std::regex pointer(R"(\]\(([^)#:]+)[)#]|`make (?!lab|need-)([a-z-]+))");
    for (const auto& [name, text] : copy) {
        if (fs::path(name).extension() != ".md") {
            continue;
        }
        INFO(name);
        for (const char* word : {"SOLUTION", "solutions/", "tests/"}) {
            CHECK_THAT(text, !ContainsSubstring(word));
        }
        for (std::sregex_iterator each(text.begin(), text.end(), pointer), end; each != end;
             ++each) {
            INFO(each->str());
            CHECK(((*each)[1].matched
                       ? fs::exists((root / name).parent_path() / each->str(1))
                       : help.find("make " + each->str(2) + " ") != std::string::npos));
        }
    }
}

}  // namespace

TEST_CASE("The handout holds no solution or secret, whatever lies in the checkout", "[publish]") {
    const Checkout checkout;
    const std::string solution = checkout.read("course/solutions/lab1_dot_product/dot_product.cu");
    for (const char* name : {kLab1File, "labs/lab1_dot_product/my_try.cu", "docs/answers.md",
                             "labs/lab1_dot_product/answer.h", "common/course/new.py", "mk/new.mk",
                             "labs/lab1_dot_product/old/main.cpp"}) {
        checkout.write(fs::path("course") / name, solution);
    }
    checkout.write("course/labs/lab1_dot_product/harness/rubric.json",
                   "\xef\xbb\xbf// 86421357 is \"ours\"\r\n"
                   R"({"format": 1, "lab": 1, "secret_seed": 86421357, /* 86421357 */
                       "parts": {"edges": {"points": 42, "hidden": [{"sizes": [86421357]}]}}})");
    const test::Outcome outcome = checkout.handout();
    REQUIRE(outcome.err.empty());
    CHECK_THAT(outcome.out, !ContainsSubstring("warning"));

    Texts copy = checkout.textsIn(checkout.copy());
    const Texts solutions = checkout.textsIn(checkout.path() / "course/solutions");
    for (const std::string& name : leaksIn(copy, solutions)) {
        FAIL_CHECK(name << " holds text of a solution");
    }
    CHECK(leaksIn({{"planted", solution}}, solutions).size() == 1);
    CHECK(copy.at(kLab1File) ==
          checkout.read(test::buildDir() / "skeletons/lab1_dot_product/dot_product.cu"));
    CHECK_THAT(copy.at("labs/lab1_dot_product/harness/rubric.json"),
               ContainsSubstring("\"points\": 42") && !ContainsSubstring("86421357"));
    CHECK(test::shell(checkout.copy(), "ls -d * common/* | tr '\\n' ' '") ==
          test::shell(checkout.copy(), R"(ls -d Makefile README.md colab.ipynb common data docs \
              hunts labs mk common/{bench,calibrate,course,grader,io,opencl,program,runtime,setup,sim} \
              | tr '\n' ' ')"));
    for (const auto& [name, text] : copy) {
        CHECK_THAT(name, !ContainsSubstring("class") && !ContainsSubstring("publish") &&
                             !ContainsSubstring("instructor"));
    }
    checkPagesPointInside(checkout.copy(), copy);
    CHECK(test::makeIn(checkout.copy(), {"started"}).out == "\n");

    copy.erase(".handout.json");
    CHECK((checkout.unzipped() == copy));
}

TEST_CASE("A page loses just what points outside, and a pasted solution is named", "[publish]") {
    const Checkout checkout;
    const std::string page = "labs/lab2_scalar_products/README.md";
    checkout.write("course/labs/lab2_scalar_products/notes.txt", "");
    checkout.write("course/" + page,
                   "# Lab 2\r\n\r\n"
                   "As in [lab 1](../lab1_dot_product/README.md). Try `make lab2\n"
                   "SOLUTION=1`. It takes 2. Read [this](notes.txt). Stay.\n\n"
                   "1. One. See `tests/io`.\n2. Run `make compare`.\n\n"
                   "| a | b |\n|---|---|\n| `make lint`, `make help` | x |\n| `make test` | y |\n\n"
                   "Kept. To check:\n\n```sh\nmake lint\n```\n\n"
                   "```sh\nmake lab2\n\nmake lab2 SOLUTION=fast\n```\n");
    checkout.append("labs/lab2_scalar_products/harness/gold.h",
                    checkout.read("course/solutions/lab2_scalar_products/scalar_products.cu"));
    CHECK_THAT(checkout.handout({"LAB=2"}).out,
               ContainsSubstring("notes.txt, which is left out") &&
                   ContainsSubstring("repeats solutions/lab2_scalar_products/"));
    CHECK(checkout.read(checkout.copy() / page) ==
          "# Lab 2\n\nAs in lab 1. It takes 2. Stay.\n\n1. One.\n\n"
          "| a | b |\n|---|---|\n| `make help` | x |\n\nKept.\n\n```sh\nmake lab2\n\n```\n");

    checkout.append("labs/lab2_scalar_products/harness/gold.h",
                    "#include \"../../../solutions/lab1_dot_product/dot_product.cu\"\n");
    CHECK_THAT(checkout.handout({"LAB=2"}).err, ContainsSubstring("which students do not get"));
}

TEST_CASE("The trimming of pages passes its own tests", "[publish]") {
    test::fetchOrSkip("markdown");
    const test::Outcome outcome = test::run(
        {"python3", "-B", "-m", "unittest", "test_page_trimming"},
        {test::repositoryRoot(),
         {{"PYTHONPATH", "tests/publish:common/course/publish:common/course:.tools/markdown"}}});
    INFO(outcome.err);
    CHECK(outcome.status == 0);
}

TEST_CASE("A handout is updated in place, but never over someone's work", "[publish]") {
    const Checkout checkout;
    CHECK_THAT(checkout.handout({"LAB=1,5"}).out, ContainsSubstring("with lab0 lab1 lab5"));
    checkPagesPointInside(checkout.copy(), checkout.textsIn(checkout.copy()));

    const std::string skeleton = checkout.read(checkout.copy() / kLab1File);
    checkout.write(checkout.copy() / kLab1File, "// mine\n");
    checkout.write(checkout.copy() / "notes.txt", "mine too\n");
    const Texts before = checkout.textsIn(checkout.copy());
    CHECK_THAT(checkout.handout({"LAB=2"}).err, ContainsSubstring(kLab1File));
    CHECK((checkout.textsIn(checkout.copy()) == before));

    checkout.write(checkout.copy() / kLab1File, skeleton);
    CHECK(checkout.handout({"LAB=2"}).status == 0);
    CHECK(test::shell(checkout.copy(), "ls labs; cat notes.txt") ==
          "lab2_scalar_products\nmine too\n");
    CHECK(checkout.unzipped().count("notes.txt") == 0);

    test::shell(checkout.path(), R"(python3 -c 'import sys, zipfile
with zipfile.ZipFile(sys.argv[1], "a") as archive: archive.writestr("mine", "")' "$1.zip")",
                {checkout.copy()});
    CHECK_THAT(checkout.handout({"LAB=2"}).err, ContainsSubstring(".zip may hold someone's work"));
}

TEST_CASE("A slip in the options of publishing is refused with its cause", "[publish]") {
    const Checkout checkout;
    const std::vector<std::pair<std::vector<std::string>, std::string>> slips{
        {{"handout"}, "needs a folder"},
        {{"handout", "DEST=."}, "part of the course"},
        {{"handout", "DEST=labs/new"}, "part of the course"},
        {{"handout", "DEST=Makefile"}, "is a file"},
        {{"handout", "DEST=.."}, "holds other files"},
        {{"handout", "DEST=../x", "LAB=1,77"}, "names no lab"},
        {{"handout", "DEST=../x", "LABS=1"}, "Try LAB=1"},
        {{"handout", "DEST=../x", "SOLUTION=1"}, "always holds the skeletons"},
        {{"gradescope", "DEST=../x"}, "grades one lab"},
        {{"gradescope", "DEST=../x", "LAB=0", "VISIBILITY=later"}, "after_due_date"},
        {{"gradescope", "DEST=../x", "LAB=0", "MINUTES=41"}, "from 1 to 40"},
    };
    for (const auto& [arguments, cause] : slips) {
        CHECK_THAT(test::makeIn(checkout.path() / "course", arguments).err,
                   ContainsSubstring(cause));
    }
    CHECK(test::shell(checkout.path(), "ls") == "course\n");
}
