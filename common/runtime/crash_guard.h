#pragma once

namespace course {

// From now on a crash in host code ends with an explanation, "Test FAILED" and kExitFailed.
// The advice is a string literal.
void guardAgainstCrashes(const char* adviceOnBadAccess);

}  // namespace course
