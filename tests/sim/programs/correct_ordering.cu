// Blocks that hand data to each other, and are right in whatever order they run.
#include <cub/block/block_scan.cuh>
#include <cuda/atomic>

#include "case.h"

using DeviceFlag = cuda::atomic_ref<int, cuda::thread_scope_device>;

enum Status { kNothing, kOwnSum, kPrefix };

// The block's place in the order in which blocks start.
__device__ int drawTicket(int* ticket) {
    __shared__ int place;
    if (threadIdx.x == 0) {
        place = atomicAdd(ticket, 1);
    }
    __syncthreads();
    return place;
}

// Decoupled look-back.
__global__ void scanByLookBack(int* ticket, volatile int* status, int* ownSums, int* prefixes,
                               int* out, int* deepest) {
    using Scan = cub::BlockScan<int, 64>;
    __shared__ Scan::TempStorage storage;
    __shared__ int place, before;
    int own, sum;
    Scan(storage).ExclusiveSum(1, own, sum);
    if (threadIdx.x == 0) {
        place = atomicAdd(ticket, 1);
        ownSums[place] = sum;
        __threadfence();
        status[place] = kOwnSum;
        before = 0;
        int other = place - 1;
        while (other >= 0) {
            const int seen = status[other];
            __threadfence();
            if (seen == kPrefix) {
                before += prefixes[other];
                break;
            }
            if (seen == kOwnSum) {
                before += ownSums[other--];
            }
        }
        prefixes[place] = before + sum;
        __threadfence();
        status[place] = kPrefix;
        atomicMax(deepest, place - other);
    }
    __syncthreads();
    out[place * 64 + threadIdx.x] = before + own;
}
void expectScan(int blocks) {
    Buffer<int> status(blocks, zeros), ownSums(blocks), prefixes(blocks), out(blocks * 64);
    Buffer<int> ticket(1, zeros), deepest(1, zeros);
    scanByLookBack<<<blocks, 64>>>(ticket, status, ownSums, prefixes, out, deepest);
    out.expectEach(indices);
    // Only the simulator promises that some block has to look far back.
    cudaDeviceProp device;
    cudaGetDeviceProperties(&device, 0);
    expect(std::strstr(device.name, "simulator") == nullptr || deepest.read()[0] > 32);
}
CASE("look-back-in-several-waves") {
    expectScan(1500);
}

CASE("look-back-by-ticket") {
    expectScan(40);
}

// As in a one-sweep radix sort: a thread for each digit, and status and count in one word, which
// needs no fence.
__global__ void countDigitsBefore(int* ticket, volatile unsigned* words, unsigned* out) {
    const int place = drawTicket(ticket);
    const int index = place * blockDim.x + threadIdx.x;
    volatile unsigned* own = &words[index];
    *own = 1 << 2 | kOwnSum;
    unsigned before = 0;
    for (int other = place - 1; other >= 0;) {
        const unsigned word = words[other * blockDim.x + threadIdx.x];
        before += word >> 2;
        other = word % 4 == kPrefix ? -1 : other - (word != 0);
    }
    *own = (before + 1) << 2 | kPrefix;
    out[index] = before;
}
CASE("look-back-with-packed-words") {
    Buffer<int> ticket(1, zeros);
    Buffer<unsigned> words(300 * 256, zeros), out(300 * 256);
    countDigitsBefore<<<300, 256>>>(ticket, words, out);
    out.expectEach([](int i) { return i / 256; });
}

// The last block reads every block's data, having waited only for its neighbour, and clears the
// flags.
__global__ void sumAlongChain(int* ticket, int* ready, int* values, int* total) {
    const int place = drawTicket(ticket);
    const int index = place * blockDim.x + threadIdx.x;
    values[index] = 1;
    __syncthreads();
    if (threadIdx.x == 0) {
        while (place > 0 && atomicAdd(&ready[place - 1], 0) == 0) {
        }
        __threadfence();
        atomicExch(&ready[place], 1);
    }
    __syncthreads();
    for (int block = 0; place == gridDim.x - 1 && block < gridDim.x; ++block) {
        atomicAdd(total, values[block * blockDim.x + threadIdx.x]);
        if (threadIdx.x == 32) {
            ready[block] = 0;
        }
    }
}
CASE("order-passes-along-a-chain") {
    Buffer<int> ticket(1, zeros);
    Buffer<int> ready(600, zeros), values(600 * 64), total(1, zeros);
    sumAlongChain<<<600, 64>>>(ticket, ready, values, total);
    total.expectAll(600 * 64);
    ready.expectAll(0);
}

// No loop's condition reads the flag itself, since one thread polls for its block.
__global__ void pollForTheBlock(int* ticket, volatile int* ready, int* depths) {
    const int place = drawTicket(ticket);
    const int index = place * blockDim.x + threadIdx.x;
    __shared__ int isReady;
    do {
        __syncthreads();
        if (threadIdx.x == 0) {
            isReady = place == 0 || ready[place - 1] != 0;
        }
        __syncthreads();
    } while (isReady == 0);
    __threadfence();
    depths[index] = place > 0 ? depths[index - 64] + 1 : 0;
    __syncthreads();
    if (threadIdx.x == 0) {
        __threadfence();
        ready[place] = 1;
    }
}
CASE("wait-through-shared-memory") {
    Buffer<int> ticket(1, zeros);
    Buffer<int> ready(600, zeros), depths(600 * 64);
    pollForTheBlock<<<600, 64>>>(ticket, ready, depths);
    depths.expectEach([](int i) { return i / 64; });
}

__global__ void fenceInEveryThread(int* values, int* done, int* total) {
    __shared__ bool isLast;
    values[globalIndex()] = 1;
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0) {
        isLast = atomicAdd(done, 1) == gridDim.x - 1;
    }
    __syncthreads();
    if (isLast) {
        __threadfence();
        for (int i = threadIdx.x; i < gridDim.x * blockDim.x; i += blockDim.x) {
            atomicAdd(total, values[i]);
        }
    }
}
CASE("barrier-between-fence-and-flag") {
    Buffer<int> values(200 * 128), done(1, zeros), total(1, zeros);
    fenceInEveryThread<<<200, 128>>>(values, done, total);
    total.expectAll(200 * 128);
}

__global__ void finishInLastThread(int* total, int* done, int* out) {
    atomicAdd(total, 1);
    if (DeviceFlag(*done).fetch_add(1, cuda::memory_order_acq_rel) == gridDim.x * blockDim.x - 1) {
        *out = *total;
        *total = *done = 0;
    }
}
CASE("release-sequence-of-every-thread") {
    Buffer<int> total(1, zeros), done(1, zeros), out(1);
    finishInLastThread<<<50, 96>>>(total, done, out);
    out.expectAll(50 * 96);
}

__global__ void rotateWithBarrier(int* count, volatile int* phase, int* values) {
    for (int step = 0; step < 6; ++step) {
        const int* from = values + step % 2 * gridDim.x;
        values[(step + 1) % 2 * gridDim.x + blockIdx.x] = from[(blockIdx.x + 1) % gridDim.x];
        __threadfence();
        if (atomicAdd(count, 1) == gridDim.x - 1) {
            *count = 0;
            __threadfence();
            *phase = step + 1;
        }
        while (*phase == step) {
        }
        __threadfence();
    }
}
CASE("grid-barrier-used-again") {
    Buffer<int> count(1, zeros), phase(1, zeros), values(2 * 12, indices);
    rotateWithBarrier<<<12, 1>>>(count, phase, values);
    expect(values.read()[0] == 6);
}

__global__ void addUnderManyLocks(int* locks, int* counts, unsigned buckets) {
    const unsigned bucket = globalIndex() * 2654435761U / 7 % buckets;
    while (DeviceFlag(locks[bucket]).exchange(1, cuda::memory_order_acquire) != 0) {
    }
    counts[bucket] += 1;
    DeviceFlag(locks[bucket]).store(0, cuda::memory_order_release);
}
CASE("a-lock-for-each-bucket") {
    Buffer<int> locks(4096, zeros), counts(4096, zeros);
    addUnderManyLocks<<<256, 128>>>(locks, counts, 4096);
    int total = 0;
    for (const int count : counts.read()) {
        total += count;
    }
    expect(total == 256 * 128);
}

__global__ void passWithinBlock(int* out) {
    __shared__ int ready;
    __shared__ int box[32];
    if (threadIdx.x == 0) {
        ready = 0;
    }
    __syncthreads();
    if (threadIdx.x >= 32) {
        box[threadIdx.x - 32] = threadIdx.x - 32;
        __syncwarp();
        if (threadIdx.x == 32) {
            __threadfence_block();
            atomicExch(&ready, 1);
        }
        return;
    }
    while (atomicAdd(&ready, 0) == 0) {
    }
    __threadfence_block();
    out[threadIdx.x] = box[threadIdx.x];
}
CASE("block-scope-within-a-block") {
    Buffer<int> out(32);
    passWithinBlock<<<1, 64>>>(out);
    out.expectEach(indices);
}

// A value that a thread has seen has been written, so that one address needs no fence.
__global__ void resetAfterWaiting(int* count) {
    if (blockIdx.x > 0) {
        atomicAdd(count, 1);
        return;
    }
    while (*static_cast<volatile int*>(count) < gridDim.x - 1) {
    }
    *count = 0;
}
CASE("counter-reset-by-its-reader") {
    Buffer<int> count(1, zeros);
    resetAfterWaiting<<<900, 1>>>(count);
    count.expectAll(0);
}
