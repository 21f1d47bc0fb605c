// What the build knew when it made this program.
#pragma once

#include <string_view>

namespace course {

// The file that was compiled in, as the user would type its path.
std::string_view submissionPath();

// That file's text when it was compiled, which later edits do not change.
std::string_view submissionText();

// The folder that holds the simulator's libcudart.
std::string_view simulatorDirectory();

// The root of the checkout in which the program was built.
std::string_view checkoutDirectory();

// False in the students' copy of the course.
bool hasSolutions();

}  // namespace course
