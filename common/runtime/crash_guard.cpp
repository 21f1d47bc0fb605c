#include "runtime/crash_guard.h"

#include <unistd.h>

#include <array>
#include <csignal>
#include <string_view>

#include "runtime/exit_status.h"
#include "runtime/submission.h"

namespace course {
namespace {

// Global because a signal handler takes no more arguments.
const char* badAccessAdvice = "";

// A signal handler may call write, but not printf.
void say(std::string_view text) {
    [[maybe_unused]] const ssize_t written = write(STDOUT_FILENO, text.data(), text.size());
}

std::string_view likelyCause(int signal) {
    switch (signal) {
        case SIGSEGV:
        case SIGBUS:
            return "a bad memory access. ";
        case SIGFPE:
            return "an integer division by zero";
        case SIGABRT:
            return "an abort. Look for a failed assert, or a copy past the end of a host array";
        default:
            return "an illegal instruction. Look for a function that ends without its return";
    }
}

void onCrash(int signal) {
    say("\nThe program crashed on the host with ");
    say(likelyCause(signal));
    say(signal == SIGSEGV || signal == SIGBUS ? badAccessAdvice : "");
    say(".\nTo find the line in ");
    say(submissionPath());
    say(", run the same command under gdb --args.\nTest FAILED\n");
    _exit(kExitFailed);
}

}  // namespace

void guardAgainstCrashes(const char* adviceOnBadAccess) {
    badAccessAdvice = adviceOnBadAccess;

    // The handler gets a stack of its own, in case the crash was running out of the usual one.
    static std::array<char, 1 << 17> handlerStack;
    stack_t stack{};
    stack.ss_sp = handlerStack.data();
    stack.ss_size = handlerStack.size();
    sigaltstack(&stack, nullptr);

    struct sigaction action{};
    action.sa_handler = onCrash;
    action.sa_flags = SA_ONSTACK;
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGABRT, SIGILL, SIGTRAP}) {
        sigaction(signal, &action, nullptr);
    }
}

}  // namespace course
