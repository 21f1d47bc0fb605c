// The mistakes of lab 4 that the grader knows by their values.
#pragma once

#include "grader/lab.h"

namespace lab4 {

std::string explain(const grader::Case& of, const grader::Question& question,
                    const std::vector<float>& actual);

}  // namespace lab4
