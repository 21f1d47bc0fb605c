// Thrust, which comes with CUDA. You write what happens to one point, and it writes the kernel and
// the launch.
#include <thrust/execution_policy.h>
#include <thrust/transform.h>

#include "versions.h"

namespace lab4 {

constexpr float kPi = 3.14159265358979f;

// An object that can be called like a function. Its type tells nvcc what to put in the kernel.
struct ToPolar {
    __device__ float2 operator()(float2 point) const {
        return make_float2(hypotf(point.x, point.y), atan2f(point.y, point.x) * (180 / kPi));
    }
};

struct ToCartesian {
    __device__ float2 operator()(float2 point) const {
        const float radians = point.y * (kPi / 180);
        return make_float2(point.x * cosf(radians), point.x * sinf(radians));
    }
};

// thrust::device says that the pointers are to device memory.
void thrustToPolar(const float2* in, float2* out, int n) {
    thrust::transform(thrust::device, in, in + n, out, ToPolar());
}

void thrustToCartesian(const float2* in, float2* out, int n) {
    thrust::transform(thrust::device, in, in + n, out, ToCartesian());
}

}  // namespace lab4
