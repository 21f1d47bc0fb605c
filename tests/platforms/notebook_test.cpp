// colab.ipynb from the students' copy, run by nbclient. tests/platforms/colab stands in for Colab.
#include <catch2/matchers/catch_matchers_string.hpp>
#include <nlohmann/json.hpp>

#include "publish/publishing.h"
#include "support/packages.h"

namespace {

using Catch::Matchers::ContainsSubstring;
using Outputs = std::map<std::string, std::string>;

constexpr const char* kInCourse = "cuda-labs/labs/lab0_vector_add/vector_add.cu";
constexpr const char* kInDrive = "drive/MyDrive/cuda-labs-work/vector_add.cu";

// A new machine, to which a student has brought the course's zip.
class Machine {
public:
    Machine() {
        test::fetchOrSkip("markdown");
        test::fetchOrSkip("notebook");
        test::shell(test::repositoryRoot(),
                    R"(make handout LAB=0 DEST="$1"; mkdir "$2"; cp "$1.zip" "$2/course.zip")",
                    {handout(), home()});
    }

    std::filesystem::path handout() const { return scratch_.path() / "handout"; }
    std::filesystem::path home() const { return scratch_.path() / "student01's $HOME {LAB}"; }
    std::string read(const std::string& name) const { return scratch_.read(home() / name); }
    void write(const std::string& name, const std::string& text) const {
        scratch_.write(home() / name, text);
    }

    Outputs runInColab(const nlohmann::json& form, const std::vector<std::string>& cells) const {
        return run(home(), ":" + (test::repositoryRoot() / "tests/platforms/colab").string(), form,
                   cells);
    }
    Outputs runInJupyter(const std::vector<std::string>& cells) const {
        return run(handout(), "", nlohmann::json::object(), cells);
    }

private:
    Outputs run(const std::filesystem::path& folder, const std::string& modules,
                const nlohmann::json& form, std::vector<std::string> words) const {
        const std::filesystem::path root = test::repositoryRoot();
        words.insert(words.begin(), {"python3", root / "tests/platforms/run_notebook.py",
                                     handout() / "colab.ipynb", form.dump()});
        const test::Outcome outcome =
            test::run(words, {folder,
                              {{"PYTHONPATH", (root / ".tools/notebook").string() + modules},
                               {"IPYTHONDIR", scratch_.path() / "ipython"},
                               {"JUPYTER_PATH", root / ".tools/notebook/share/jupyter"},
                               {"LAB_DEVICE", "sim"},
                               {"NO_COLOR", "1"}}});
        INFO(outcome.err);
        REQUIRE(outcome.status == 0);
        return nlohmann::json::parse(outcome.out).get<Outputs>();
    }

    test::ScratchDir scratch_;
};

}  // namespace

TEST_CASE("Every cell of the notebook runs, on the work that is in Drive", "[platforms]") {
    const Machine machine;
    const nlohmann::json form{{"COURSE", "course.zip"}};
    machine.runInColab(form, {"setup", "lab"});
    const std::string skeleton = machine.read(kInCourse);
    CHECK(machine.read(kInDrive) == skeleton);

    const std::string work = machine.read(test::referenceOf(0));
    machine.write(kInDrive, work);
    test::lendBuild(machine.home() / "cuda-labs");
    const Outputs outputs = machine.runInColab(form, {});
    const Outputs expected{
        {"setup", "The course is in"},
        {"lab", "The editor shows " + (machine.home() / kInDrive).string()},
        {"run", "PASSED"},
        {"grade", "PASSED, with 100 of 100 points"},
        {"hint", "It has full marks."},
        {"show", "<iframe srcdoc=\"&lt;!"},
        {"bench", "\nyours "},
        {"submit", "Hand in submit/lab0-1.zip."},
        {"choose-hunt", "cuda-labs-work/1_resample.cu"},
        {"hunt", "1_resample.cu:17: error: out-of-bounds"},
    };
    for (const auto& [cell, output] : outputs) {
        INFO(cell);
        CHECK_THAT(output, ContainsSubstring(expected.at(cell)) && !ContainsSubstring("RAISED"));
    }
    CHECK(outputs.size() == expected.size());
    CHECK(machine.read(kInDrive) == work);
    CHECK(machine.read(kInCourse) == skeleton);
}

TEST_CASE("Running the notebook's set-up again loses no work", "[slow][platforms]") {
    const Machine machine;
    test::shell(machine.handout(), R"(git init -q; git add .
        git -c user.name=instructor01 -c user.email=none -c commit.gpgsign=false commit -qm Labs)");
    nlohmann::json form{{"COURSE", "file://" + machine.handout().string()},
                        {"KEEP_IN_DRIVE", false}};
    CHECK_THAT(machine.runInColab(form, {"setup", "lab"}).at("lab"), ContainsSubstring(kInCourse));
    CHECK_FALSE(exists(machine.home() / "drive"));

    machine.write(kInCourse, "// Mine.\n");
    form["KEEP_IN_DRIVE"] = true;
    machine.runInColab(form, {"setup", "lab", "setup", "lab"});
    CHECK(machine.read(kInCourse) == "// Mine.\n");
    CHECK(machine.read(kInDrive) == "// Mine.\n");
    CHECK(test::shell(machine.home() / "cuda-labs", "git status --porcelain") ==
          " M labs/lab0_vector_add/vector_add.cu\n");
}

TEST_CASE("Outside Colab, the notebook uses the course that it lies in", "[slow][platforms]") {
    const Machine machine;
    CHECK(machine.runInJupyter({"setup", "lab"}).at("lab") ==
          "Edit labs/lab0_vector_add/vector_add.cu\n");
}

TEST_CASE("A slip in one of the notebook's forms is refused with its cause", "[slow][platforms]") {
    const Machine machine;
    test::shell(machine.home(), "python3 -m zipfile -c other.zip course.zip");
    const Outputs slips{{"", "Set COURSE"},
                        {"missing.zip", "No such file"},
                        {"other.zip", "is not the course"},
                        {"file:///missing", "does not appear to be a git repository"}};
    for (const auto& [course, cause] : slips) {
        CHECK_THAT(machine.runInColab({{"COURSE", course}}, {"setup"}).at("setup"),
                   ContainsSubstring(cause));
    }
    CHECK(test::shell(machine.home(), "ls") == "course.zip\ndrive\nother.zip\n");

    const Outputs outputs = machine.runInColab({{"COURSE", "course.zip"}, {"LAB", 49}, {"HUNT", 9}},
                                               {"setup", "lab", "choose-hunt"});
    CHECK_THAT(outputs.at("lab"), ContainsSubstring("LAB=49 names no lab"));
    CHECK_THAT(outputs.at("choose-hunt"), ContainsSubstring("There is no hunt 9"));
}
