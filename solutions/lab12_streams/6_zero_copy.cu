// Lab 12, zero-copy: the kernels read b and write c in the host's memory, while a is copied ahead.
//
// A kernel can use pinned memory directly, through the link. Its stores then go back in a steady
// trickle, where a copy sends a burst that slows the way in. The copies of a keep the link busy
// from the end of one kernel to the start of the next. A short vector needs no pipeline at all.
#include <algorithm>

#include "add_kernel.cuh"
#include "runtime/scratch.h"

constexpr int kChunkSize = 1 << 20;
constexpr int kSmallestChunk = 1 << 18;
constexpr int kSlotCount = 3;

// A size is a power of two, so that every chunk starts at a well-aligned address.
int nextChunkSize(int left) {
    int size = kChunkSize;
    while (size > left / 2 && size > kSmallestChunk) {
        size /= 2;
    }
    return std::min(size, left);
}

void addInOneKernel(const float* a, const float* b, float* c, int n) {
    launchAdd(a, b, c, n, nullptr);
    CUDA_CHECK(cudaStreamSynchronize(nullptr));
}

void addInPipeline(const float* a, const float* b, float* c, int n) {
    float* room = allocateScratch<float>(kSlotCount * kChunkSize);
    cudaStream_t in = nullptr;
    cudaStream_t back = nullptr;
    CUDA_CHECK(cudaStreamCreate(&in));
    CUDA_CHECK(cudaStreamCreate(&back));
    cudaEvent_t arrived[kSlotCount];
    cudaEvent_t freed[kSlotCount];
    for (int slot = 0; slot < kSlotCount; ++slot) {
        CUDA_CHECK(cudaEventCreateWithFlags(&arrived[slot], cudaEventDisableTiming));
        CUDA_CHECK(cudaEventCreateWithFlags(&freed[slot], cudaEventDisableTiming));
    }

    for (int first = 0, slot = 0; first < n; slot = (slot + 1) % kSlotCount) {
        const int count = nextChunkSize(n - first);
        float* slotA = room + slot * kChunkSize;

        // A wait is for the event's latest record so far. With none, it waits for nothing.
        CUDA_CHECK(cudaStreamWaitEvent(in, freed[slot]));
        queueCopy(slotA, a + first, count, in);
        CUDA_CHECK(cudaEventRecord(arrived[slot], in));

        CUDA_CHECK(cudaStreamWaitEvent(back, arrived[slot]));
        launchAdd(slotA, b + first, c + first, count, back);
        CUDA_CHECK(cudaEventRecord(freed[slot], back));
        first += count;
    }

    // These may be destroyed while their work is under way, which saves waiting for it first.
    for (int slot = 0; slot < kSlotCount; ++slot) {
        CUDA_CHECK(cudaEventDestroy(arrived[slot]));
        CUDA_CHECK(cudaEventDestroy(freed[slot]));
    }
    CUDA_CHECK(cudaStreamDestroy(in));
    CUDA_CHECK(cudaStreamSynchronize(back));
    CUDA_CHECK(cudaStreamDestroy(back));
    freeScratch(room);
}

#ifndef ABOVE_RUNG_6
void streamedAdd(const float* a, const float* b, float* c, int n) {
    if (n <= 2 * kChunkSize) {
        addInOneKernel(a, b, c, n);
    } else {
        addInPipeline(a, b, c, n);
    }
}
#endif
