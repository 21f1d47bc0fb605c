// Releases and acquires that do not pair up, and waits that go wrong only in some orders of blocks.
#include <cuda/atomic>

#include "case.h"

using DeviceFlag = cuda::atomic_ref<int, cuda::thread_scope_device>;

__global__ void shareOfTotal(int* total, int* slot, int* out) {
    atomicAdd(total, 1);  // related
    __syncthreads();
    const int mine = atomicAdd(slot, 1);
    if (blockIdx.x == gridDim.x - 1) {
        out[mine] = *total;  // error: race "total" "second kernel"
    }
}
CASE("atomic-on-another-address") {
    Buffer<int> total(1, zeros), slot(1, zeros), out(512);
    shareOfTotal<<<8, 64>>>(total, slot, out);
}

__global__ void totalWithoutFence(int* total, int* done, int* out) {
    atomicAdd(total, 1);  // related
    if (atomicAdd(done, 1) == gridDim.x - 1) {
        *out = *total;  // error: race "total" "__threadfence"
    }
}
CASE("atomic-total-with-no-release") {
    Buffer<int> total(1, zeros), done(1, zeros), out(1);
    totalWithoutFence<<<8, 1>>>(total, done, out);
}

__global__ void fenceTooEarly(int* total, int* done, int* out) {
    __threadfence();
    atomicAdd(total, 1);  // related
    if (atomicAdd(done, 1) == gridDim.x - 1) {
        __threadfence();
        *out = *total;  // error: race "total"
    }
}
CASE("fence-before-the-data") {
    Buffer<int> total(1, zeros), done(1, zeros), out(1);
    fenceTooEarly<<<8, 1>>>(total, done, out);
}

__global__ void lastByIndex(int* partial, int* done, int* out) {
    partial[blockIdx.x] = 1;  // related
    __threadfence();
    out[blockIdx.x] = atomicAdd(done, 1);
    __threadfence();
    if (blockIdx.x == gridDim.x - 1) {
        out[blockIdx.x] = partial[blockIdx.x - 1];  // error: race "partial"
    }
}
CASE("highest-block-taken-for-the-last") {
    Buffer<int> partial(700, zeros), done(1, zeros), out(700);
    lastByIndex<<<700, 1>>>(partial, done, out);
}

__global__ void waitForWrongFlag(int* flags, int* boxes, int* out) {
    if (blockIdx.x < 2) {
        boxes[blockIdx.x] = 1;  // related
        DeviceFlag(flags[blockIdx.x]).store(1, cuda::memory_order_release);
        return;
    }
    while (DeviceFlag(flags[0]).load(cuda::memory_order_acquire) == 0) {
    }
    *out = boxes[1];  // error: race "boxes"
}
CASE("acquire-of-another-flag") {
    Buffer<int> flags(2, zeros), boxes(2, zeros), out(1);
    waitForWrongFlag<<<3, 1>>>(flags, boxes, out);
}

__global__ void releaseAnotherFlag(int* flags, int* box, int* out) {
    if (blockIdx.x == 0) {
        *box = 1;  // related
        DeviceFlag(flags[0]).store(1, cuda::memory_order_release);
        DeviceFlag(flags[1]).store(1, cuda::memory_order_relaxed);
        return;
    }
    while (DeviceFlag(flags[1]).load(cuda::memory_order_acquire) == 0) {
    }
    *out = *box;  // error: race "box"
}
CASE("release-of-another-flag") {
    Buffer<int> flags(2, zeros), box(1), out(1);
    releaseAnotherFlag<<<2, 1>>>(flags, box, out);
}

__global__ void releaseToOwnBlock(int* flag, int* box, int* out) {
    const cuda::atomic_ref<int, cuda::thread_scope_block> ready(*flag);
    if (blockIdx.x == 0) {
        *box = 1;  // related
        ready.store(1, cuda::memory_order_release);
        return;
    }
    while (ready.load(cuda::memory_order_acquire) == 0) {
    }
    *out = *box;  // error: race "box"
}
CASE("block-scope-between-blocks") {
    Buffer<int> flag(1, zeros), box(1), out(1);
    releaseToOwnBlock<<<2, 1>>>(flag, box, out);
}

__global__ void overwriteFlag(int* flags, int* box, int* out) {
    const DeviceFlag ready(flags[0]), overwritten(flags[1]);
    if (blockIdx.x == 0) {
        *box = 1;  // related
        ready.store(1, cuda::memory_order_release);
    } else if (blockIdx.x == 1) {
        while (ready.load(cuda::memory_order_relaxed) == 0) {
        }
        ready.store(2, cuda::memory_order_relaxed);
        overwritten.store(1, cuda::memory_order_relaxed);
    } else {
        while (overwritten.load(cuda::memory_order_relaxed) == 0) {
        }
        if (ready.load(cuda::memory_order_acquire) == 2) {
            *out = *box;  // error: race "box"
        }
    }
}
CASE("store-ends-the-release-sequence") {
    Buffer<int> flags(2, zeros), box(1), out(1);
    overwriteFlag<<<3, 1>>>(flags, box, out);
}

__global__ void releaseForOneThread(int* rows, int* done, int* out) {
    __shared__ bool isLast;
    rows[globalIndex()] = 1;  // related
    if (threadIdx.x == 0) {
        __threadfence();
        isLast = atomicAdd(done, 1) == gridDim.x - 1;
        __threadfence();
    }
    __syncthreads();
    if (isLast) {
        out[threadIdx.x] = rows[(1 - blockIdx.x) * 64 + threadIdx.x];  // error: race "rows"
    }
}
CASE("no-barrier-before-the-release") {
    Buffer<int> rows(128), done(1, zeros), out(64);
    releaseForOneThread<<<2, 64>>>(rows, done, out);
}

__global__ void lastBlockUnacquired(int* partial, int* done, int* out) {
    partial[blockIdx.x] = 1;  // related
    __threadfence();
    if (atomicAdd(done, 1) == gridDim.x - 1) {
        int sum = 0;
        for (int i = 0; i < gridDim.x; ++i) {
            sum += partial[i];  // warning: race "partial" "not acquired" "__threadfence() after"
        }
        *out = sum;
    }
}
CASE("no-acquire-in-the-last-block") {
    Buffer<int> partial(9), done(1, zeros), out(1);
    lastBlockUnacquired<<<9, 1>>>(partial, done, out);
    out.expectAll(9);
}

__global__ void lockWithNarrowAcquire(int* lock, int* totals) {
    while (atomicCAS(lock, 0, 1) != 0) {
    }
    __threadfence_block();
    totals[0] += 1;  // warning: race "totals" "not acquired"
    totals[1] += 2;
    __threadfence();
    atomicExch(lock, 0);
}
CASE("acquire-of-too-narrow-a-scope") {
    Buffer<int> lock(1, zeros), totals(2, zeros);
    lockWithNarrowAcquire<<<4, 1>>>(lock, totals);
}

__global__ void passOnSum(volatile int* ready, int* sums) {
    int before = 0;
    if (blockIdx.x > 0) {
        while (ready[blockIdx.x - 1] == 0) {  // error: uninitialized-read "ready" "cudaMemset"
        }
        __threadfence();
        before = sums[blockIdx.x - 1];
    }
    sums[blockIdx.x] = before + 1;
    __threadfence();
    ready[blockIdx.x] = 1;
}
CASE("flags-never-cleared") {
    Buffer<int> ready(2), sums(2);
    passOnSum<<<2, 1>>>(ready, sums);
}

__global__ void passOnByTicket(int* ticket, int* ready, int* sums) {
    const int place = atomicAdd(ticket, 1);
    int before = 0;
    if (place > 0) {
        const DeviceFlag flag(ready[place - 1]);
        while (flag.load(cuda::memory_order_acquire) != 1) {  // error: uninitialized-read "ready"
        }
        before = sums[place - 1];
    }
    sums[place] = before + 1;
    DeviceFlag(ready[place]).store(1, cuda::memory_order_release);
}
CASE("only-a-quarter-of-the-flags-cleared") {
    Buffer<int> ticket(1, zeros), ready(4000), sums(4000);
    cudaMemset(ready, 0, 4000);
    passOnByTicket<<<4000, 1>>>(ticket, ready, sums);
}

__global__ void waitAsAWarp(volatile int* ready) {
    const int other = static_cast<int>(blockIdx.x - 1 - threadIdx.x);
    int seen = 1;
    do {
        if (other >= 0) {
            seen = ready[other];  // error: uninitialized-read "ready" "cudaMemset"
        }
    } while (__any_sync(kAllLanes, seen == 0));
    if (threadIdx.x == 0) {
        ready[blockIdx.x] = 1;
    }
}
CASE("vote-on-flags-never-cleared") {
    Buffer<int> ready(3);
    waitAsAWarp<<<3, 32>>>(ready);
}

__global__ void waitForLaterBlock(volatile int* ready) {
    if (blockIdx.x == 1) {
        *ready = 1;
        return;
    }
    while (*ready != 1) {  // error: uninitialized-read "ready"
    }
}
CASE("flag-of-a-later-block-never-cleared") {
    Buffer<int> ready(1);
    waitForLaterBlock<<<2, 1>>>(ready);
}

__global__ void passOnAgain(volatile int* ready, int* sums) {
    int before = 0;
    if (blockIdx.x > 0) {
        while (ready[blockIdx.x - 1] == 0) {
        }
        __threadfence();
        before = sums[blockIdx.x - 1];  // error: race "sums"
    }
    sums[blockIdx.x] = before + 1;  // related
    __threadfence();
    ready[blockIdx.x] = 1;
}
CASE("flags-left-set-by-the-last-launch") {
    Buffer<int> ready(2, zeros), sums(2);
    passOnAgain<<<2, 1>>>(ready, sums);
    passOnAgain<<<2, 1>>>(ready, sums);
}

// The sum of one block and the sum up to it share a slot, so a reader may get either.
__global__ void lookBackInOneSlot(volatile int* status, int* sums) {
    const int block = blockIdx.x;
    sums[block] = 1;
    __threadfence();
    status[block] = block == 0 ? 2 : 1;
    int before = 0;
    for (int other = block - 1, seen = 0; other >= 0 && seen != 2; --other) {
        while ((seen = status[other]) == 0) {
        }
        __threadfence();
        before += sums[other];  // error: race "sums"
    }
    if (block > 0) {
        sums[block] = before + 1;  // related
        __threadfence();
        status[block] = 2;
    }
}
CASE("mistake-in-the-waiting-branch") {
    Buffer<int> status(3, zeros), sums(3);
    lookBackInOneSlot<<<3, 1>>>(status, sums);
}
