// NPP's filter, fitted to the lab's contract. NPP flips the filter, and repeats the image's edge
// where the lab has zeros. So one small kernel flips the filter beforehand, and another computes
// the pixels near the edge again afterwards. Both are in NPP's time.
#pragma once

#include <npp.h>

#include <memory>
#include <stdexcept>

#include "bench/peers.h"
#include "filtered.cuh"
#include "gold.h"
#include "runtime/device_buffer.h"

namespace lab7 {

__global__ void flipKernel(const float* filter, float* flipped) {
    flipped[threadIdx.x] = filter[blockDim.x - 1 - threadIdx.x];
}

// The threads of blockIdx.y take the pixels that are that far from an edge: first along the top and
// the bottom, and then down both sides.
__global__ void rimKernel(Filtered<float> filtered, float* out) {
    const int height = filtered.height;
    const int width = filtered.width;
    const int along = blockIdx.x * blockDim.x + threadIdx.x;
    const int depth = blockIdx.y;
    const bool isFar = blockIdx.z == 1;
    const int row = along >= width ? along - width : isFar ? height - 1 - depth : depth;
    const int column = along < width ? along : isFar ? width - 1 - depth : depth;
    if (row >= 0 && row < height && column >= 0 && column < width) {
        const std::size_t pixel = std::size_t(row) * width + column;
        out[pixel] = filtered(pixel);
    }
}

inline NppStreamContext defaultNppStream() {
    cudaDeviceProp gpu{};
    CUDA_CHECK(cudaGetDeviceProperties(&gpu, 0));
    NppStreamContext context{};
    context.nMultiProcessorCount = gpu.multiProcessorCount;
    context.nMaxThreadsPerMultiProcessor = gpu.maxThreadsPerMultiProcessor;
    context.nMaxThreadsPerBlock = gpu.maxThreadsPerBlock;
    context.nSharedMemPerBlock = gpu.sharedMemPerBlock;
    context.nCudaDevAttrComputeCapabilityMajor = gpu.major;
    context.nCudaDevAttrComputeCapabilityMinor = gpu.minor;
    return context;
}

inline void runNpp(const spec::Arguments& with, float* flipped, const NppStreamContext& stream) {
    const int height = with.sizes[0];
    const int width = with.sizes[1];
    const int radius = with.sizes[2];
    const int side = 2 * radius + 1;
    const int rowBytes = width * sizeof(float);
    flipKernel<<<1, side * side>>>(with.buffers[1], flipped);
    const NppStatus status = nppiFilterBorder_32f_C1R_Ctx(
        with.buffers[0], rowBytes, {width, height}, {0, 0}, with.buffers[2], rowBytes,
        {width, height}, flipped, {side, side}, {radius, radius}, NPP_BORDER_REPLICATE, stream);
    if (status < NPP_SUCCESS) {
        throw std::runtime_error("NPP failed with status " + std::to_string(status) + ".");
    }
    if (radius > 0) {
        rimKernel<<<dim3((height + width - 1) / 64 + 1, radius, 2), 64>>>(
            {with.buffers[0], with.buffers[1], height, width, radius}, with.buffers[2]);
    }
}

inline course::Peer nppPeer() {
    constexpr int kLargestSide = 2 * kLargestRadius + 1;
    const NppLibraryVersion* version = nppGetLibVersion();
    return {"NPP",
            std::to_string(version->major) + "." + std::to_string(version->minor) + "." +
                std::to_string(version->build),
            [flipped = std::make_shared<course::DeviceBuffer<float>>(kLargestSide * kLargestSide),
             stream = defaultNppStream()](const spec::Arguments& with) {
                runNpp(with, flipped->data(), stream);
            }};
}

}  // namespace lab7
