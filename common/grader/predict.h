// From a file to its predicted times. run/prediction.h says what those are.
#pragma once

#include <vector>

#include "grader/grade.h"

namespace grader {

// The CPU time after which the prediction of one case is given up.
inline constexpr double kSecondsToPredictInGrade = 4;
inline constexpr double kSecondsToPredictOtherwise = 120;

// For assignment.gpu, and none if that is empty.
std::vector<Prediction> predict(const Assignment& assignment, const Machine& machine,
                                const Submission& submission, const std::vector<Case>& cases,
                                double seconds);

// Of SIZES=: each size, for each launch function that is predicted. Throws std::runtime_error.
std::vector<Case> casesAtSizes(const Spec& lab, const std::string& sizes);

}  // namespace grader
