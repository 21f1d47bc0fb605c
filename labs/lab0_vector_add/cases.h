// What the grader knows of any vector add. Lab 5 starts from it too.
#pragma once

#include "grader/lab.h"

namespace lab0 {

// The buffers, gold, and the mistakes that show in the values.
grader::Lab describeVectorAdd();

}  // namespace lab0
