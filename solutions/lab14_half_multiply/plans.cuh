// The ways in which rungs 10 and up can do a multiply, and how one of them is launched.
#pragma once

#include "slices.cuh"

// What a family of kernels needs of a matrix whose rows are not aligned.
enum Copying { kNeverCopies, kCopiesTheSmaller, kMustCopy };

// What all its kernels have in common. Costs are in microseconds.
struct Family {
    Copying copying;
    int columnsAtOnce;  // Fewer columns of B take as long to fetch as this many.
    // What a fetch costs, if rows are multiples of 128 bytes, of 32, of 16, or of none of these.
    double fetchFactors[4];
    double l2;  // for each 1,000 halves that any block fetches
    // The next two are for rows of C that are multiples of 32 bytes, of 16, or of neither.
    double store[3];  // of an SM's time, for each 1,000 sums
    double write[3];  // of the memory's time, for each megabyte
    double exposed;   // the share of the last wave's writing that nothing else overlaps
    double adding;    // of the launch that adds up slices
};

struct Costs {
    double start;    // of a launch
    double tile;     // of an SM's time, to begin and end a tile
    double step;     // of an SM's time, to multiply in one step
    double latency;  // of each step, during which the SM can work on its other blocks
    double fetch;    // of an SM's time, for each 1,000 halves
    double read;     // of the memory's time, for each megabyte of A and B
};

struct Kernel {
    const Family* family;
    void (*launch)(Matrix a, Matrix b, Output c, int slices);
    int height;  // of a tile. With 1, a tile is `width` neighbours in C, and may span several rows.
    int width;
    int depth;
    int blocksPerSm;
    Costs costs;
    size_t sharedBytes = 0;  // where a GPU may have too few
};

struct Plan {
    const Kernel* kernel;
    int slices;
    bool padsA;  // Whether it works on a copy with padded rows.
    bool padsB;
};

// Even CUDA's pool costs about a microsecond a call, which a short multiply feels. So a plan's
// copies and slices go here if they fit. Calls take turns, as all are in the default stream.
constexpr size_t kWorkspaceBytes = 32 << 20;
__device__ uint4 workspace[kWorkspaceBytes / sizeof(uint4)];

constexpr int kPadBlockSize = 256;

// A copy with padded rows that is still to be made. It takes whole blocks of padBothKernel.
struct Copy {
    Matrix from;
    uint4* to;
    int chunksInRow;
    unsigned blocks;
};

inline Copy planCopy(Matrix from, bool isWanted) {
    const int chunksInRow = paddedPitch(from.width) / kChunk;
    const size_t blocks = ((size_t)from.height * chunksInRow - 1) / kPadBlockSize + 1;
    return {from, nullptr, chunksInRow, isWanted ? (unsigned)blocks : 0};
}

// The copy, or the matrix itself if none was wanted.
inline Matrix resultOf(Copy copy) {
    const Matrix padded = {(const __half*)copy.to, copy.from.height, copy.from.width,
                           (size_t)copy.chunksInRow * kChunk};
    return copy.blocks > 0 ? padded : copy.from;
}

// One launch makes both copies.
__global__ void padBothKernel(Copy a, Copy b) {
    const bool isA = blockIdx.x < a.blocks;
    const Copy copy = isA ? a : b;
    const size_t block = isA ? blockIdx.x : blockIdx.x - a.blocks;
    padChunk(copy.from, copy.to, copy.chunksInRow, block * kPadBlockSize + threadIdx.x);
}

inline void launchPlan(Plan plan, Matrix a, Matrix b, Output c) {
    Copy ofA = planCopy(a, plan.padsA);
    Copy ofB = planCopy(b, plan.padsB);
    const size_t count = (size_t)c.height * c.width;
    const size_t chunksOfA = (size_t)ofA.blocks * kPadBlockSize;
    const size_t chunksOfB = (size_t)ofB.blocks * kPadBlockSize;
    const size_t chunks =
        chunksOfA + chunksOfB + (plan.slices > 1 ? (count * plan.slices + 3) / 4 : 0);
    if (chunks == 0) {
        plan.kernel->launch(a, b, c, 1);
        return;
    }

    const bool fits = chunks * sizeof(uint4) <= kWorkspaceBytes;
    if (fits) {
        CUDA_CHECK(cudaGetSymbolAddress((void**)&ofA.to, workspace));
    } else {
        ofA.to = allocateScratch<uint4>(chunks);
    }
    ofB.to = ofA.to + chunksOfA;
    float* partial = (float*)(ofB.to + chunksOfB);
    if (plan.padsA || plan.padsB) {
        padBothKernel<<<ofA.blocks + ofB.blocks, kPadBlockSize>>>(ofA, ofB);
        CUDA_CHECK(cudaGetLastError());
    }
    if (plan.slices == 1) {
        plan.kernel->launch(resultOf(ofA), resultOf(ofB), c, 1);
    } else {
        plan.kernel->launch(resultOf(ofA), resultOf(ofB), {partial, c.height, c.width},
                            plan.slices);
        launchAddSlices(partial, c.elements, count, plan.slices);
    }
    if (!fits) {
        freeScratch(ofA.to);
    }
}
