// Runs a whole program on the simulator, as `make sim` does, and reads its report.
#pragma once

#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "support/paths.h"
#include "support/process.h"
#include "support/scratch.h"

namespace test {

struct Simulation {
    Outcome outcome;
    nlohmann::json report;
};

inline Simulation simulate(std::vector<std::string> command,
                           const std::map<std::string, std::string>& environment = {}) {
    const ScratchDir scratch;
    command.insert(command.begin(),
                   {buildDir() / "sim/simrun", "--json", scratch.path() / "report.json"});
    const Outcome outcome = run(command, {{}, environment});
    return {outcome, nlohmann::json::parse(scratch.read("report.json"))};
}

// The program built from tests/sim/programs/<stem>.cu.
inline std::filesystem::path caseProgram(const std::string& stem) {
    return buildDir() / "sim/programs" / stem;
}

}  // namespace test
