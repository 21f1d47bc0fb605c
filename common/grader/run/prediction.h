// How long one call of a submission would take on a GPU, by the simulator's timing model.
//
// The grader's cases are so small that a GPU would spend them on launch overhead. So a prediction
// is a run of its own, at a GPU's size, of which the simulator runs a sample. Nothing is checked in
// it, and no verdict or score depends on it.
#pragma once

#include <string>
#include <vector>

#include "grader/describe/predicted_cases.h"
#include "grader/run/calling.h"

namespace grader {

struct Prediction {
    Case of;
    std::string gpu;
    std::string whyNot{};  // a sentence, if there is no time; the rest is then empty
    double microseconds = 0;
    std::string bound{};  // of the kernel that takes longest, or else the kind of copy that does
    bool isSampled = false;
    bool isGpuMeasured = false;
    Findings advice{};  // the largest saving first
    // The simulator's own JSON, for the whole call and for each kernel.
    std::string program = "{}";
    std::vector<std::string> launches{};
};

// session.seconds is all the CPU time that it may take. Whatever goes wrong becomes `whyNot`.
Prediction predictCall(const Session& session, const Spec& lab, const Case& of,
                       const std::string& gpu);

}  // namespace grader
