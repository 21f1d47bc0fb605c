// A grade for programs. docs/student/grading.md lists the fields.
#pragma once

#include <string>
#include <vector>

#include "grader/grade.h"

namespace grader {

// Of several grades, the sums, with each lab's own report under "labs".
std::string jsonReport(const std::vector<Grade>& grades);

// For `make bench` and `make show`: a file's predicted times, with each kernel's profile.
std::string predictionsReport(const Spec& lab, const std::vector<Prediction>& predictions);

}  // namespace grader
