// Usage: cpu|cuda|opencl N
//
// Adds two vectors of N floats, checks every sum, and prints the times as the last line, in JSON.
#include <cstdio>
#include <nlohmann/json.hpp>

#include "runtime/arguments.h"
#include "runtime/exit_status.h"
#include "runtime/timers.h"
#include "timed_add.h"

int main(int argc, char** argv) try {
    const int n = course::parseSize(argc == 2 ? argv[1] : "", "The size");
    const course::WallTimer startTimer;
    compare::start(argv);
    const double startMs = startTimer.milliseconds();

    // Random numbers would take longer to draw than to add. c is filled too, so that no later step
    // pays for the first touch of its pages.
    compare::Vectors vectors{std::vector<float>(n), std::vector<float>(n),
                             std::vector<float>(n, -1)};
    for (int i = 0; i < n; ++i) {
        vectors.a[i] = static_cast<float>(i % 4093);
        vectors.b[i] = static_cast<float>(i / 4093);  // NOLINT(bugprone-integer-division)
    }

    const compare::Split split = compare::add(vectors);

    for (int i = 0; i < n; ++i) {
        if (vectors.c[i] != vectors.a[i] + vectors.b[i]) {
            std::fprintf(stderr, "Element %d is wrong on %s.\n", i, split.device.c_str());
            return course::kExitFailed;
        }
    }
    const nlohmann::json line{{"device", split.device},
                              {"kind", split.kind},
                              {"start_up_ms", startMs + split.startUp},
                              {"transfers_ms", split.transfers},
                              {"kernel_ms", split.kernel}};
    std::puts(line.dump().c_str());
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return course::kExitRefused;
}
