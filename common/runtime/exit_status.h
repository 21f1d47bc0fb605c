// What a lab program exits with.
#pragma once

namespace course {

constexpr int kExitPassed = 0;
constexpr int kExitFailed = 1;
constexpr int kExitRefused = 2;  // Bad usage or input: there is no verdict.

}  // namespace course
