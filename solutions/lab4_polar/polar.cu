// Lab 4: cartesian points to polar ones and back, with one thread for each point.
// The handout is labs/lab4_polar/README.md.
#include "polar.h"

// The f keeps the arithmetic in float. On most GPUs double is many times slower.
[[maybe_unused]] constexpr float kPi = 3.14159265358979f;

// (x, y) to (magnitude, degrees).
__global__ void toPolarKernel(const float2* in, float2* out, int n) {
    // TODO 1: Convert this thread's point, if it has one. Remember that `in` may equal `out`.
    // BEGIN SOLUTION
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        // One 8-byte load. With the point in registers, the store cannot spoil what is still
        // needed.
        const float2 point = in[i];
        // atan2f sees both signs, so it knows the quadrant. y comes first.
        const float radians = atan2f(point.y, point.x);
        out[i] = make_float2(hypotf(point.x, point.y), radians * (180 / kPi));
    }
    // END SOLUTION
}

void launchCartesianToPolar(const float2* in, float2* out, int n) {
    // TODO 2: Launch toPolarKernel with enough blocks for n points, and check the launch.
    // BEGIN SOLUTION
    const int blockSize = 256;
    toPolarKernel<<<(n - 1) / blockSize + 1, blockSize>>>(in, out, n);
    CUDA_CHECK(cudaGetLastError());
    // END SOLUTION
}

// (magnitude, degrees) to (x, y).
__global__ void toCartesianKernel(const float2* in, float2* out, int n) {
    // TODO 3: Convert this thread's point back.
    // BEGIN SOLUTION
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        const float2 point = in[i];
        // Sine and cosine take radians, and most of their work is shared.
        float sine;
        float cosine;
        sincosf(point.y * (kPi / 180), &sine, &cosine);
        out[i] = make_float2(point.x * cosine, point.x * sine);
    }
    // END SOLUTION
}

void launchPolarToCartesian(const float2* in, float2* out, int n) {
    // TODO 4: Launch toCartesianKernel.
    // BEGIN SOLUTION
    const int blockSize = 256;
    toCartesianKernel<<<(n - 1) / blockSize + 1, blockSize>>>(in, out, n);
    CUDA_CHECK(cudaGetLastError());
    // END SOLUTION
}
