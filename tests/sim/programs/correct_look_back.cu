// Waits between blocks that are safe, and get no finding. A look-back with a slip gets none either,
// but must come out wrong, which shows that the simulator runs the branch that holds the slip.
#include <cuda/atomic>

#include "look_back.h"

// A GPU may happen never to take those branches.
template <typename Kernel>
void expectWrongScan(Kernel kernel, int count, int threads, int line = __builtin_LINE()) {
    cudaDeviceProp device;
    cudaGetDeviceProperties(&device, 0);
    expect(!scansRight(kernel, count, threads) || std::strstr(device.name, "simulator") == nullptr,
           line);
}

template <Slip kSlip>
__global__ void scanByThread(Tiles tiles) {
    const int tile = drawTicket(tiles.ticket);
    publish(tiles, tile, tile + 1, tile == 0 ? kPrefix : kOwnSum);
    unsigned before = 0;
    for (int other = tile - 1; threadIdx.x == 0 && other >= 0; --other) {
        const bool waits =
            kSlip != Slip::kNeverWaits && (kSlip != Slip::kWaitsOnlyAtFirst || other == tile - 1);
        unsigned word = 0;
        do {
            word = tiles.words[other];
        } while (waits && word == kNothing);
        before = (kSlip == Slip::kKeepsOnlyLastSum ? 0 : before) + (word >> 2);
        if (kSlip == Slip::kStopsEarly ||
            (kSlip != Slip::kAddsBeyondThePrefix && word % 4 == kPrefix)) {
            break;
        }
    }
    finish(tiles, tile, before);
}
CASE("one-thread-looks-back") {
    for (const int count : {1, 2, 3, 5, 40, 700}) {
        expect(scansRight(scanByThread<Slip::kNone>, count, 64));
    }
}

CASE("slips-of-one-thread-show") {
    for (const int count : {5, 6, 70}) {
        expectWrongScan(scanByThread<Slip::kNeverWaits>, count, 64);
        expectWrongScan(scanByThread<Slip::kWaitsOnlyAtFirst>, count, 64);
        expectWrongScan(scanByThread<Slip::kStopsEarly>, count, 64);
        expectWrongScan(scanByThread<Slip::kKeepsOnlyLastSum>, count, 64);
        expectWrongScan(scanByThread<Slip::kAddsBeyondThePrefix>, count, 64);
    }
}

template <Slip kSlip>
__global__ void scanByWarp(Tiles tiles) {
    const int tile = drawTicket(tiles.ticket);
    publish(tiles, tile, tile + 1, tile == 0 ? kPrefix : kOwnSum);
    unsigned before = 0;
    for (int nearest = tile - 1; threadIdx.x < 32; nearest -= 32) {
        const int other = nearest - static_cast<int>(threadIdx.x);
        const bool waits =
            kSlip != Slip::kNeverWaits && (kSlip != Slip::kWaitsOnlyAtFirst || nearest == tile - 1);
        unsigned word = 0;
        do {
            word = other >= 0 ? tiles.words[other] : kPrefix;
        } while (waits && (kSlip == Slip::kWaitsForAnyLane ? __all_sync(kAllLanes, word == 0)
                                                           : __any_sync(kAllLanes, word == 0)));
        const unsigned prefixes = __ballot_sync(kAllLanes, word % 4 == kPrefix);
        const bool counts = kSlip == Slip::kAddsBeyondThePrefix || prefixes == 0 ||
                            static_cast<int>(threadIdx.x) < __ffs(prefixes);
        before = (kSlip == Slip::kKeepsOnlyLastSum ? 0 : before) +
                 __reduce_add_sync(kAllLanes, counts ? word >> 2 : 0);
        if (kSlip == Slip::kStopsEarly || prefixes != 0) {
            break;
        }
    }
    finish(tiles, tile, before);
}
CASE("a-warp-looks-back") {
    for (const int count : {1, 3, 33, 41, 200}) {
        expect(scansRight(scanByWarp<Slip::kNone>, count, 128));
    }
}

// Only 32 blocks of 1,024 threads fit on the simulated device, which is less than a window.
CASE("slips-of-a-warp-show") {
    for (const int threads : {32, 1024}) {
        expect(scansRight(scanByWarp<Slip::kNone>, 40, threads));
        expectWrongScan(scanByWarp<Slip::kNeverWaits>, 40, threads);
        expectWrongScan(scanByWarp<Slip::kWaitsOnlyAtFirst>, 40, threads);
        expectWrongScan(scanByWarp<Slip::kWaitsForAnyLane>, 40, threads);
        expectWrongScan(scanByWarp<Slip::kStopsEarly>, 40, threads);
        expectWrongScan(scanByWarp<Slip::kKeepsOnlyLastSum>, 40, threads);
        expectWrongScan(scanByWarp<Slip::kAddsBeyondThePrefix>, 40, threads);
    }
}

// Run in the order of their tickets, these blocks would always find their predecessor's prefix.
__global__ void scanWithNoLoop(Tiles tiles) {
    const int tile = drawTicket(tiles.ticket);
    auto* words = const_cast<unsigned*>(tiles.words);
    const unsigned before = tile > 0 ? atomicOr(&words[tile - 1], 0) : 0;
    atomicExch(&words[tile], before + tile + 1);
    tiles.before[tile] = before;
}
CASE("a-missing-wait-shows") {
    expectWrongScan(scanWithNoLoop, 3, 1);
}

// Atomics never race, so only the wrong sums can show that a flag went up before its value. A
// tile's flag, own sum and prefix lie side by side.
template <Status kEarly>
__global__ void scanWithSeparateFlags(Tiles tiles) {
    const int tile = drawTicket(tiles.ticket);
    auto* words = const_cast<unsigned*>(tiles.words);
    const auto give = [own = &words[3 * tile]](Status status, unsigned sum) {
        atomicExch(&own[status == kEarly ? 0 : status], status == kEarly ? status : sum);
        __threadfence();
        atomicExch(&own[status == kEarly ? status : 0], status == kEarly ? sum : status);
    };
    give(kOwnSum, tile + 1);
    unsigned before = 0;
    for (int other = tile - 1; other >= 0;) {
        const unsigned status = atomicOr(&words[3 * other], 0);
        __threadfence();
        before += status != kNothing ? atomicOr(&words[3 * other + status], 0) : 0;
        other = status == kPrefix ? -1 : other - (status != kNothing);
    }
    give(kPrefix, before + tile + 1);
    tiles.before[tile] = before;
}
CASE("a-flag-before-its-value-shows") {
    for (const int count : {5, 6, 7, 8, 20, 40, 70}) {
        expect(scansRight(scanWithSeparateFlags<kNothing>, count, 1));
        expectWrongScan(scanWithSeparateFlags<kOwnSum>, count, 1);
        expectWrongScan(scanWithSeparateFlags<kPrefix>, count, 1);
    }
}

__device__ __noinline__ unsigned readWord(volatile unsigned* word) {
    return atomicOr(const_cast<unsigned*>(word), 0);
}
template <Slip kSlip>
__global__ void scanThroughCall(Tiles tiles) {
    const int tile = drawTicket(tiles.ticket);
    publish(tiles, tile, tile + 1, tile == 0 ? kPrefix : kOwnSum);
    unsigned before = 0;
    for (int other = tile - 1; threadIdx.x == 0 && other >= 0;) {
        const unsigned word = readWord(&tiles.words[other]);
        before = (kSlip == Slip::kKeepsOnlyLastSum ? 0 : before) + (word >> 2);
        other = word % 4 == kPrefix ? -1 : other - (word != kNothing);
    }
    finish(tiles, tile, before);
}
CASE("the-flag-is-read-in-a-function") {
    expect(scansRight(scanThroughCall<Slip::kNone>, 20, 32));
    expectWrongScan(scanThroughCall<Slip::kKeepsOnlyLastSum>, 20, 32);
}

// A few blocks draw ticket after ticket.
__global__ void chainInFewBlocks(int* ticket, int* sums, int count) {
    for (int tile = atomicAdd(ticket, 1); tile < count; tile = atomicAdd(ticket, 1)) {
        int before = 0;
        for (unsigned pause = 8; tile > 0 && (before = atomicAdd(&sums[tile - 1], 0)) == 0;) {
            __nanosleep(pause);
            pause = min(2 * pause, 256U);
        }
        atomicExch(&sums[tile], before + 1);
    }
}
CASE("several-tickets-for-a-block") {
    Buffer<int> ticket(1, zeros), sums(100, zeros);
    chainInFewBlocks<<<7, 1>>>(ticket, sums, 100);
    sums.expectEach([](int i) { return i + 1; });
}

__global__ void chainByIndex(int* sums) {
    int before = 0;
    while (blockIdx.x > 0 && (before = atomicAdd(&sums[blockIdx.x - 1], 0)) == 0) {
    }
    atomicExch(&sums[blockIdx.x], before + 1);
}
CASE("a-cooperative-launch-may-go-by-index") {
    Buffer<int> sums(12, zeros);
    int* argument = sums;
    void* arguments[] = {static_cast<void*>(&argument)};
    cudaLaunchCooperativeKernel(reinterpret_cast<void*>(chainByIndex), 12, 1, arguments);
    sums.expectEach([](int i) { return i + 1; });
}

// A block that gives up, and works the sum out by itself, cannot hang.
__global__ void chainWithFallback(int* sums) {
    int before = 0;
    for (int tries = 0; tries < 100 && blockIdx.x > 0 && before == 0; ++tries) {
        before = atomicAdd(&sums[blockIdx.x - 1], 0);
    }
    atomicExch(&sums[blockIdx.x], (before != 0 ? before : blockIdx.x) + 1);
}
CASE("a-wait-that-gives-up") {
    Buffer<int> sums(30, zeros);
    chainWithFallback<<<30, 1>>>(sums);
    sums.expectEach([](int i) { return i + 1; });
}

// Any block could find the key, so none depends on another.
__global__ void searchUntilFound(int* found) {
    for (unsigned key = blockIdx.x; atomicAdd(found, 0) == 0; key += gridDim.x) {
        if (key % 9973 == 9000) {
            atomicExch(found, 1);
        }
    }
}
CASE("a-flag-that-ends-a-search") {
    Buffer<int> found(1, zeros);
    searchUntilFound<<<600, 1>>>(found);
    found.expectAll(1);
}

__global__ void addUnderTicketLock(int* next, int* serving, int* total) {
    const cuda::atomic_ref<int, cuda::thread_scope_device> turn(*serving);
    const int own = atomicAdd(next, 1);
    while (turn.load(cuda::memory_order_acquire) != own) {
    }
    *total += 1;
    turn.store(own + 1, cuda::memory_order_release);
}
CASE("a-ticket-lock") {
    Buffer<int> next(1, zeros), serving(1, zeros), total(1, zeros);
    addUnderTicketLock<<<600, 1>>>(next, serving, total);
    total.expectAll(600);
}

__global__ void meetAtFlags(volatile int* arrived) {
    arrived[blockIdx.x] = 1;
    for (unsigned other = 0; other < gridDim.x; ++other) {
        while (arrived[other] == 0) {
        }
    }
}
__global__ void meetAtCounter(int* count) {
    for (unsigned round = 1; round <= 3; ++round) {
        atomicAdd(count, 1);
        while (atomicAdd(count, 0) < round * gridDim.x) {
        }
    }
}
CASE("barriers-of-blocks-that-all-fit") {
    Buffer<int> arrived(16, zeros), count(1, zeros);
    meetAtFlags<<<16, 1>>>(arrived);
    meetAtCounter<<<16, 1>>>(count);
}

// Each item of work adds two more. Whoever will fill a slot has taken an earlier one, and so runs.
__global__ void workThroughQueue(int* taken, int* given, volatile int* slots, int count) {
    for (int slot = atomicAdd(taken, 1); slot < count; slot = atomicAdd(taken, 1)) {
        while (slots[slot] == 0) {
        }
        const int first = atomicAdd(given, 2);
        for (int next = first; next < min(first + 2, count); ++next) {
            slots[next] = 1;
        }
    }
}
CASE("a-queue-of-work") {
    Buffer<int> taken(1, zeros), given(1, ones), slots(500, [](int i) { return i == 0; });
    workThroughQueue<<<40, 1>>>(taken, given, slots, 500);
    slots.expectAll(1);
}
