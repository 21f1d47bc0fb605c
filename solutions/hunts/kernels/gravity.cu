// The acceleration of each body, in separate systems of kBodies bodies. A body's w is its mass. One
// that lies at an offset d pulls with w * d / (|d|^2 + kSoftening)^1.5.
#include "launches.h"

constexpr int kBodies = 256;
constexpr int kTile = 128;

constexpr float kSoftening = 4;

__global__ void accelerate(const float4* bodies, float3* accelerations) {
    __shared__ float4 tile[kTile];
    const int i = blockIdx.x * kTile + threadIdx.x;
    const float4 own = bodies[i];
    float3 sum = make_float3(0, 0, 0);
    for (int first = 0; first < kBodies; first += kTile) {
        tile[threadIdx.x] = __ldg(&bodies[first + threadIdx.x]);
        __syncthreads();
        for (const float4& other : tile) {
            const float3 d = make_float3(other.x - own.x, other.y - own.y, other.z - own.z);
            const float inverse = rsqrtf(d.x * d.x + d.y * d.y + d.z * d.z + kSoftening);
            const float pull = other.w * inverse * inverse * inverse;
            sum = make_float3(sum.x + pull * d.x, sum.y + pull * d.y, sum.z + pull * d.z);
        }
        __syncthreads();
    }
    accelerations[i] = sum;
}

void launchGravity(const float4* bodies, float3* accelerations, int systems) {
    const int blocks = kBodies / kTile;
    for (int first = 0; first < systems * kBodies; first += kBodies) {
        accelerate<<<blocks, kTile>>>(bodies + first, accelerations + first);
    }
}
