#pragma once

namespace course {

// From now on a crash in host code ends with an explanation, "Test FAILED" and kExitFailed.
void guardAgainstCrashes();

}  // namespace course
