// Many steps of diffusion along short rods, a block each: barriers, and little between them.
#pragma once

#include "../frame/job.h"

namespace prediction::heat_rods {

constexpr int kRods = 264;
constexpr int kCells = 512;

__device__ float diffused(const float* rod, int cell) {
    return 0.5F * rod[cell] +
           0.25F * (rod[(cell + 1) % kCells] + rod[(cell + kCells - 1) % kCells]);
}

__global__ void twoBarriers(const float* in, float* out, int steps) {
    __shared__ float rod[kCells];
    float own = in[threadNumber()];
    for (int step = 0; step < steps; ++step) {
        rod[threadIdx.x] = own;
        __syncthreads();
        own = diffused(rod, threadIdx.x);
        __syncthreads();
    }
    out[threadNumber()] = own;
}

__global__ void inGlobal(const float* in, float* out, float* rods, int steps) {
    float own = in[threadNumber()];
    for (int step = 0; step < steps; ++step) {
        rods[threadNumber()] = own;
        __syncthreads();
        own = diffused(rods + blockIdx.x * kCells, threadIdx.x);
        __syncthreads();
    }
    out[threadNumber()] = own;
}

// A warp has a rod, and each lane 16 cells of it.
__global__ void inRegisters(const float* in, float* out, int steps) {
    float cells[16];
    for (int i = 0; i < 16; ++i) {
        cells[i] = in[threadNumber() * 16 + i];
    }
    for (int step = 0; step < steps; ++step) {
        float left = __shfl_sync(~0U, cells[15], threadIdx.x + 31);
        const float last = __shfl_sync(~0U, cells[0], threadIdx.x + 1);
        for (int i = 0; i < 16; ++i) {
            const float old = cells[i];
            cells[i] = 0.5F * old + 0.25F * (left + (i < 15 ? cells[i + 1] : last));
            left = old;
        }
    }
    for (int i = 0; i < 16; ++i) {
        out[threadNumber() * 16 + i] = cells[i];
    }
}

JOB(heat_rods) {
    const float* in = job.randomFloats(kRods * kCells);
    float* out = job.result<float>(kRods * kCells);
    job.version("shared", twoBarriers, {kRods, kCells}, in, out, 300);
    job.version("global", inGlobal, {kRods, kCells}, in, out, job.scratch<float>(kRods * kCells),
                300);
    job.version("registers", inRegisters, {kRods, 32}, in, out, 300);
}

}  // namespace prediction::heat_rods
