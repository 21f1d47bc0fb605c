// The grader, which `make grade` starts. It holds gold, and never loads the student's code.
#include <fmt/format.h>
#include <getopt.h>

#include <array>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <fstream>
#include <random>

#include "grader/json_report.h"
#include "grader/text_report.h"
#include "runtime/exit_status.h"

namespace grader {
namespace {

constexpr int kExitUngraded = 3;
constexpr const char* kUsage =
    "Usage: grader [--json FILE] [--seed N] [--case NAME] [--under COMMAND] [--again TEXT]\n"
    "              LAB RUBRIC SUBMISSION [LAB RUBRIC SUBMISSION]...";

// An option that is empty counts as not given.
struct Options {
    std::map<std::string, std::string> values;
    std::vector<std::string> operands;
};

Options readOptions(int argc, char** argv) {
    const std::array<option, 6> known{{{"json", required_argument, nullptr, 0},
                                       {"seed", required_argument, nullptr, 0},
                                       {"case", required_argument, nullptr, 0},
                                       {"under", required_argument, nullptr, 0},
                                       {"again", required_argument, nullptr, 0},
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

std::vector<Assignment> assignmentsOf(Options& options) {
    constexpr unsigned kEasyToType = 1'000'000;
    const std::string& given = options.values["seed"];
    const std::uint64_t seed =
        given.empty() ? std::random_device()() % kEasyToType : wholeNumber(given, "SEED");
    std::vector<Assignment> assignments;
    for (auto word = options.operands.begin(); word != options.operands.end(); word += 3) {
        const auto lab = labs().find(static_cast<int>(wholeNumber(word[0], "LAB")));
        if (lab == labs().end()) {
            throw Refusal(fmt::format("There is no lab {} to grade.", word[0]));
        }
        const Rubric rubric = readRubric(word[1], lab->second);
        if (rubric.secretSeed && !given.empty()) {
            throw Refusal(fmt::format("{} has a secret seed. Leave out SEED=.", word[1]));
        }
        std::error_code ignored;
        for (const std::string& input : {word[1], word[2]}) {
            if (std::filesystem::equivalent(options.values["json"], input, ignored)) {
                throw Refusal(
                    fmt::format("The report would overwrite {}. Give JSON= another name.", input));
            }
        }
        assignments.push_back({lab->second, word[2], rubric, rubric.secretSeed.value_or(seed),
                               options.values["case"]});
    }
    return assignments;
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

int run(Options options) {
    const std::vector<Assignment> assignments = assignmentsOf(options);
    const std::string& under = options.values["under"];
    if (!under.empty() && options.values["case"].empty()) {
        throw Refusal("UNDER= runs one case. Add CASE= with its name.");
    }
    const Machine machine = findMachine(assignments[0].lab.api);
    if (!under.empty()) {
        printHeading(assignments[0], machine);
        debug(assignments[0], machine, under);
        return course::kExitPassed;
    }

    // Emptied first, so that an old report cannot pass for this one.
    const std::string& path = options.values["json"];
    std::ofstream report(path.empty() ? "/dev/null" : path);
    const std::vector<Grade> grades =
        report ? gradeAll(assignments, machine, options.values["again"]) : std::vector<Grade>();
    if (!report || !(report << jsonReport(grades) << std::flush)) {
        throw Refusal(fmt::format("Could not write {}: {}.", path, std::strerror(errno)));
    }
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
