// Lab 4: cartesian points to polar ones and back, with one thread for each point.
// The handout is labs/lab4_polar/README.md.
#include "polar.h"

// The f keeps the arithmetic in float. On most GPUs double is many times slower.
[[maybe_unused]] constexpr float kPi = 3.14159265358979f;

// (x, y) to (magnitude, degrees).
__global__ void toPolarKernel(const float2* in, float2* out, int n) {
    // TODO 1: Convert this thread's point, if it has one. Remember that `in` may equal `out`.

    // End of TODO 1.
}

void launchCartesianToPolar(const float2* in, float2* out, int n) {
    // TODO 2: Launch toPolarKernel with enough blocks for n points, and check the launch.

    // End of TODO 2.
}

// (magnitude, degrees) to (x, y).
__global__ void toCartesianKernel(const float2* in, float2* out, int n) {
    // TODO 3: Convert this thread's point back.

    // End of TODO 3.
}

void launchPolarToCartesian(const float2* in, float2* out, int n) {
    // TODO 4: Launch toCartesianKernel.

    // End of TODO 4.
}
