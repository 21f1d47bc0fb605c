// The device that a lab is graded on here.
#pragma once

#include <filesystem>
#include <string>

#include "grader/calling.h"

namespace grader {

struct Machine {
    std::filesystem::path tools;  // the grader's own folder
    Device device = Device::kSimulator;
    std::string deviceName;
};

// As LAB_DEVICE and the hardware decide. Throws Refusal.
Machine findMachine(Api api);

}  // namespace grader
