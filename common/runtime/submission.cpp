// The one file of the runtime that is compiled anew for each submission. The build defines
// SUBMISSION_PATH, SIMULATOR_DIR and CHECKOUT_DIR as string literals, and HAS_SOLUTIONS.
#include "runtime/submission.h"

// Quoting the literal once more keeps its escapes, which the assembler reads as C does.
#define QUOTE(text) #text
#define QUOTE_VALUE(macro) QUOTE(macro)

// clang-format off
asm(".pushsection .rodata\n"
    "courseSubmissionText:\n"
    ".incbin " QUOTE_VALUE(SUBMISSION_PATH) "\n"
    ".byte 0\n"
    ".popsection\n");
// clang-format on

extern "C" const char courseSubmissionText[];

namespace course {

std::string_view submissionPath() {
    return SUBMISSION_PATH;
}

std::string_view submissionText() {
    return courseSubmissionText;
}

std::string_view simulatorDirectory() {
    return SIMULATOR_DIR;
}

std::string_view checkoutDirectory() {
    return CHECKOUT_DIR;
}

bool hasSolutions() {
    return HAS_SOLUTIONS;
}

}  // namespace course
