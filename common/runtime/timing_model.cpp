#include "runtime/timing_model.h"

#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "runtime/exit_status.h"

namespace course {

void buildTimingModel(const std::string& simulatorFolder) {
    if (access((simulatorFolder + "/timing-model.so").c_str(), R_OK) == 0) {
        return;
    }
    std::fflush(stdout);
    std::fputs("Building the timing model, for this first prediction.\n", stderr);
    const std::string script = simulatorFolder + "/make-model.sh";
    const pid_t child = fork();
    if (child == 0) {
        // The make that started this program must not take the new one for a part of itself.
        unsetenv("MAKEFLAGS");
        unsetenv("MAKELEVEL");
        execl("/bin/sh", "sh", script.c_str(), nullptr);
        _exit(kExitRefused);
    }
    waitpid(child, nullptr, 0);
}

}  // namespace course
