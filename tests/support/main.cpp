// The tests' entry point. Like a lab program, it runs its kernels where LAB_DEVICE says.
#include <catch2/catch_session.hpp>

#include "runtime/device.h"

int main(int argc, char** argv) {
    course::selectDevice(argv);
    return Catch::Session().run(argc, argv);
}
