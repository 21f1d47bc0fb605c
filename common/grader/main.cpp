// The grader, which `make grade` starts. It holds gold, and never loads the student's code.
#include <fmt/format.h>
#include <getopt.h>
#include <grp.h>
#include <pwd.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <fstream>
#include <random>

#include "grader/predict.h"
#include "grader/report/json_report.h"
#include "grader/report/junit_report.h"
#include "grader/report/showcase.h"
#include "grader/report/text_report.h"
#include "runtime/exit_status.h"

namespace grader {
namespace {

constexpr int kExitUngraded = 3;
constexpr const char* kUsage =
    "Usage: grader [--json FILE] [--junit FILE] [--seed N] [--case NAME] [--under COMMAND]\n"
    "              [--again TEXT] [--user NAME] [--sandbox FILE] [--show FOLDER] [--seeds FOLDER]\n"
    "              [--builds FOLDER] [--gpu NAME] [--predict FILE] [--sizes TEXT]\n"
    "              LAB RUBRIC SUBMISSION [LAB RUBRIC SUBMISSION]...";

// An option that is empty counts as not given.
struct Options {
    std::map<std::string, std::string> values;
    std::vector<std::string> operands;
};

Options readOptions(int argc, char** argv) {
    const std::array<option, 15> known{{{"json", required_argument, nullptr, 0},
                                        {"junit", required_argument, nullptr, 0},
                                        {"user", required_argument, nullptr, 0},
                                        {"seed", required_argument, nullptr, 0},
                                        {"case", required_argument, nullptr, 0},
                                        {"under", required_argument, nullptr, 0},
                                        {"again", required_argument, nullptr, 0},
                                        {"sandbox", required_argument, nullptr, 0},
                                        {"show", required_argument, nullptr, 0},
                                        {"seeds", required_argument, nullptr, 0},
                                        {"builds", required_argument, nullptr, 0},
                                        {"gpu", required_argument, nullptr, 0},
                                        {"predict", required_argument, nullptr, 0},
                                        {"sizes", required_argument, nullptr, 0},
                                        {}}};
    Options options;
    for (int found = 0, index = 0;
         (found = getopt_long(argc, argv, "+", known.data(), &index)) != -1;) {
        if (found != 0) {
            throw Refusal(kUsage);
        }
        options.values[known.at(index).name] = optarg;
    }
    options.operands.assign(argv + optind, argv + argc);
    if (options.operands.empty() || options.operands.size() % 3 != 0) {
        throw Refusal(kUsage);
    }
    return options;
}

std::uint64_t wholeNumber(const std::string& text, const char* name) {
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size()) {
        throw Refusal(
            fmt::format("{} is \"{}\". It must be a whole number, 0 or more.", name, text));
    }
    return value;
}

// Keeps each lab's latest seed in the folder of --seeds, so that SEED=last grades the same inputs.
// Without such a file, as before the first grade, the new seed stands.
std::uint64_t rememberSeed(const std::string& folder, int lab, bool wantsLast, std::uint64_t seed) {
    if (folder.empty()) {
        return seed;
    }
    const std::string path = fmt::format("{}/lab{}.seed", folder, lab);
    if (std::uint64_t last = 0; wantsLast && std::ifstream(path) >> last) {
        return last;
    }
    std::ofstream(path) << seed << '\n';
    return seed;
}

std::vector<Assignment> assignmentsOf(Options& options) {
    constexpr unsigned kEasyToType = 1'000'000;
    const bool wantsLast = options.values["seed"] == "last";
    const std::string given = wantsLast ? "" : options.values["seed"];
    const std::uint64_t seed =
        given.empty() ? std::random_device()() % kEasyToType : wholeNumber(given, "SEED");
    std::vector<Assignment> assignments;
    for (auto word = options.operands.begin(); word != options.operands.end(); word += 3) {
        const auto lab = specs().find(static_cast<int>(wholeNumber(word[0], "LAB")));
        if (lab == specs().end()) {
            throw Refusal(fmt::format(
                "There is no lab {0} to grade: no spec.cpp sets lab.number = {0}.", word[0]));
        }
        if (const std::string flaw = lab->second.flaw(); !flaw.empty()) {
            throw Refusal(
                fmt::format("Lab {} cannot be graded: {}. Fix its spec.cpp.", word[0], flaw));
        }
        const Rubric rubric = readRubric(word[1], lab->second);
        if (rubric.secretSeed && !given.empty()) {
            throw Refusal(fmt::format("{} has a secret seed. Leave out SEED=.", word[1]));
        }
        assignments.push_back(
            {lab->second, word[2], rubric,
             rubric.secretSeed ? *rubric.secretSeed
                               : rememberSeed(options.values["seeds"], lab->first, wantsLast, seed),
             options.values["case"], options.values["builds"], options.values["gpu"]});
    }
    return assignments;
}

// Emptied before the grading, so that an old report cannot pass for this one.
class ReportFile {
public:
    ReportFile(std::string path, const char* option, const std::vector<std::string>& others)
        : path_(std::move(path)) {
        for (const std::string& other : others) {
            std::error_code ignored;
            if (std::filesystem::equivalent(path_, other, ignored)) {
                throw Refusal(fmt::format("The report would overwrite {}. Give {}= another name.",
                                          other, option));
            }
        }
        file_.open(path_.empty() ? "/dev/null" : path_);
        write("");
    }

    void write(const std::string& text) {
        if (!(file_ << text << std::flush)) {
            throw Refusal(fmt::format("Could not write {}: {}.", path_, std::strerror(errno)));
        }
    }

private:
    std::string path_;
    std::ofstream file_;
};

// The real user stays root, so that a submission can neither signal the grader nor look into it.
void actAs(const std::string& name) {
    const passwd* user = getpwnam(name.c_str());
    if (user == nullptr || setgroups(0, nullptr) != 0 || setgid(user->pw_gid) != 0 ||
        seteuid(user->pw_uid) != 0) {
        throw Refusal(fmt::format("Could not become the user {}: {}.", name,
                                  user == nullptr ? "there is none" : std::strerror(errno)));
    }
}

// One lab's missing device does not keep the others from being graded.
Grade gradeAmongOthers(const Assignment& assignment, std::map<Api, Machine>& machines) {
    const Api api = assignment.lab.api;
    try {
        if (machines.count(api) == 0) {
            machines.emplace(api, findMachine(api));
        }
    } catch (const Refusal& refusal) {
        return leaveUngraded(assignment, refusal.what());
    }
    return grade(assignment, machines.at(api));
}

std::vector<Grade> gradeAll(const std::vector<Assignment>& assignments, const Machine& machine,
                            const std::string& again) {
    std::vector<Grade> grades;
    if (assignments.size() == 1) {
        printHeading(assignments[0], machine);
        printGrade(grades.emplace_back(grade(assignments[0], machine)), again);
        return grades;
    }
    fmt::print("Device: {}\nSeed:   {}\n\n", machine.deviceName,
               assignments[0].rubric.secretSeed ? "secret" : std::to_string(assignments[0].seed));
    std::map<Api, Machine> machines{{assignments[0].lab.api, machine}};
    for (const Assignment& assignment : assignments) {
        printProgress(grades.emplace_back(gradeAmongOthers(assignment, machines)));
    }
    const auto open = std::find_if(grades.begin(), grades.end(),
                                   [](const Grade& each) { return each.passed() != true; });
    if (open != grades.end()) {
        fmt::print("\nNext: {} LAB={}\n", again, open->assignment.lab.number);
    }
    return grades;
}

// For `make bench`: the times at all the lab's predicted sizes, or at those of --sizes. With --json
// the file is graded first, and gets no times unless it passes.
void writePredictions(const Assignment& assignment, Options& options) {
    const Spec& lab = assignment.lab;
    const std::string& sizes = options.values["sizes"];
    std::vector<Case> cases = sizes.empty() ? predictedCases(lab) : casesAtSizes(lab, sizes);
    ReportFile jsonFile(options.values["json"], "JSON", options.operands);
    ReportFile file(options.values["predict"], "--predict", options.operands);
    const Machine machine = findMachine(lab.api);
    const Submission submission = build(assignment, machine);
    if (!options.values["json"].empty()) {
        const Grade graded = grade(assignment, machine, submission);
        jsonFile.write(jsonReport({graded}));
        cases.resize(graded.passed() == true ? cases.size() : 0);
    }
    file.write(predictionsReport(
        lab, predict(assignment, machine, submission, cases, kSecondsToPredictOtherwise)));
}

int run(Options options) {
    const std::vector<Assignment> assignments = assignmentsOf(options);
    if (const std::string& folder = options.values["show"]; !folder.empty()) {
        if (assignments.size() > 1 || !options.values["user"].empty() ||
            !options.values["sandbox"].empty()) {
            throw Refusal("--show runs one lab, with your own rights.");
        }
        writeShowcase(assignments[0], folder);
        return course::kExitPassed;
    }
    if (!options.values["predict"].empty()) {
        if (assignments.size() > 1 || options.values["gpu"].empty() ||
            !options.values["user"].empty() || !options.values["sandbox"].empty()) {
            throw Refusal("--predict needs --gpu, and runs one lab, with your own rights.");
        }
        writePredictions(assignments[0], options);
        return course::kExitPassed;
    }
    const std::string& under = options.values["under"];
    if (!under.empty() && options.values["case"].empty()) {
        throw Refusal("UNDER= runs one case. Add CASE= with its name.");
    }
    std::vector<std::string> taken = options.operands;
    ReportFile jsonFile(options.values["json"], "JSON", taken);
    taken.push_back(options.values["json"]);
    ReportFile junitFile(options.values["junit"], "JUNIT", taken);
    if (!options.values["user"].empty()) {
        actAs(options.values["user"]);
    }

    const std::optional<Sandbox> sandbox = readSandbox(options.values["sandbox"]);
    if (sandbox && (assignments.size() > 1 || !under.empty())) {
        throw Refusal("--sandbox grades one lab, and not under another tool.");
    }
    const Machine machine = findMachine(assignments[0].lab.api, sandbox ? &*sandbox : nullptr);
    if (!under.empty()) {
        printHeading(assignments[0], machine);
        debug(assignments[0], machine, under);
        return course::kExitPassed;
    }

    const std::vector<Grade> grades = gradeAll(assignments, machine, options.values["again"]);
    jsonFile.write(jsonReport(grades));
    junitFile.write(junitReport(grades));
    int status = course::kExitPassed;
    for (const Grade& each : grades) {
        if (each.passed() == false) {
            return course::kExitFailed;
        }
        status = each.passed() ? status : kExitUngraded;
    }
    return status;
}

}  // namespace
}  // namespace grader

int main(int argc, char** argv) {
    try {
        return grader::run(grader::readOptions(argc, argv));
    } catch (const std::exception& error) {
        std::fflush(stdout);
        fmt::print(stderr, "{}\n", error.what());
        return course::kExitRefused;
    }
}
