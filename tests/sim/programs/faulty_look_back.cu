// Waits for a block that may not have started, and look-backs that hand their sums over unordered.
#include "look_back.h"

__global__ void scanByIndex(Tiles tiles) {
    const int tile = blockIdx.x;
    publish(tiles, tile, tile + 1, tile == 0 ? kPrefix : kOwnSum);
    unsigned before = 0;
    for (int other = tile - 1; threadIdx.x == 0 && other >= 0;) {
        const unsigned word = tiles.words[other];  // warning: block-order "started" "atomicAdd"
        before += word >> 2;
        other = word % 4 == kPrefix ? -1 : other - (word != kNothing);
    }
    finish(tiles, tile, before);
}
CASE("look-back-by-index-in-three-blocks") {
    expect(scansRight(scanByIndex, 3, 64));
}

__global__ void scanByWarpAndIndex(Tiles tiles) {
    const int tile = blockIdx.x;
    publish(tiles, tile, tile + 1, tile == 0 ? kPrefix : kOwnSum);
    unsigned before = 0;
    unsigned prefixes = 0;
    for (int other = tile - 1 - threadIdx.x; prefixes == 0; other -= 32) {
        unsigned word = 0;
        do {
            word = other >= 0 ? tiles.words[other] : kPrefix;  // warning: block-order "of tiles"
        } while (__any_sync(kAllLanes, word == kNothing));
        prefixes = __ballot_sync(kAllLanes, word % 4 == kPrefix);
        const bool counts = prefixes == 0 || static_cast<int>(threadIdx.x) < __ffs(prefixes);
        before += __reduce_add_sync(kAllLanes, counts ? word >> 2 : 0);
    }
    finish(tiles, tile, before);
}
CASE("look-back-by-index-in-several-waves") {
    expect(scansRight(scanByWarpAndIndex, 1100, 32));
}

// A block that reads its own flag back is not at a barrier.
__global__ void chainThatReadsBack(int* sums, int* out) {
    int before = 0;
    while (blockIdx.x > 0 && before == 0) {
        before = atomicAdd(&sums[blockIdx.x - 1], 0);  // warning: block-order "atomicAdd(counter"
    }
    atomicExch(&sums[blockIdx.x], before + 1);
    out[blockIdx.x] = atomicAdd(&sums[blockIdx.x], 0);
}
CASE("a-chain-that-reads-its-own-flags") {
    Buffer<int> sums(6, zeros), out(6);
    chainThatReadsBack<<<6, 1>>>(sums, out);
}

__global__ void drawAndIgnore(int* ticket, int* tickets, int* sums) {
    tickets[blockIdx.x] = atomicAdd(ticket, 1);
    int before = 0;
    while (blockIdx.x > 0 && before == 0) {
        before = atomicAdd(&sums[blockIdx.x - 1], 0);  // warning: block-order "sums"
    }
    atomicExch(&sums[blockIdx.x], before + 1);
}
CASE("a-ticket-that-is-not-the-tile") {
    Buffer<int> ticket(1, zeros), tickets(12), sums(12, zeros);
    drawAndIgnore<<<12, 1>>>(ticket, tickets, sums);
}

__global__ void waitForLaterTicket(int* ticket, volatile int* ready) {
    const int tile = atomicAdd(ticket, 1);
    while (tile + 1 < gridDim.x && ready[tile + 1] == 0) {  // warning: block-order "lower numbers"
    }
    ready[tile] = 1;
}
CASE("a-wait-for-a-later-ticket") {
    Buffer<int> ticket(1, zeros), ready(9, zeros);
    waitForLaterTicket<<<9, 1>>>(ticket, ready);
}

__global__ void takeTurnsByIndex(int* turn, int* polls) {
    int count = 0;
    for (unsigned pause = 8; atomicAdd(turn, 0) != blockIdx.x; ++count) {  // warning: block-order
        __nanosleep(pause);
        pause *= 2;
    }
    polls[blockIdx.x] = count;
    atomicAdd(turn, 1);
}
CASE("one-counter-for-the-whole-chain") {
    Buffer<int> turn(1, zeros), polls(8);
    takeTurnsByIndex<<<8, 1>>>(turn, polls);
}

__global__ void pollForTheBlock(volatile int* ready) {
    __shared__ int isReady;
    do {
        __syncthreads();
        if (threadIdx.x == 0) {
            isReady = blockIdx.x == 0 || ready[blockIdx.x - 1] != 0;  // warning: block-order
        }
        __syncthreads();
    } while (isReady == 0);
    if (threadIdx.x == 0) {
        __threadfence();
        ready[blockIdx.x] = 1;
    }
}
CASE("one-thread-polls-for-its-block") {
    Buffer<int> ready(20, zeros);
    pollForTheBlock<<<20, 64>>>(ready);
}

__global__ void waitForFirstBlock(volatile int* isReady) {
    if (blockIdx.x == 0) {
        *isReady = 1;
        return;
    }
    while (*isReady == 0) {  // warning: block-order "for block 0"
    }
}
CASE("more-blocks-than-fit-wait-for-the-first") {
    Buffer<int> isReady(1, zeros);
    waitForFirstBlock<<<600, 1>>>(isReady);
}

__global__ void scanWithNoFence(int* ticket, volatile int* status, int* ownSums, int* prefixes) {
    const int tile = atomicAdd(ticket, 1);
    ownSums[tile] = 1;  // related
    status[tile] = kOwnSum;
    int before = 0;
    for (int other = tile - 1; other >= 0;) {
        const int seen = status[other];
        __threadfence();
        if (seen == kPrefix) {
            before += prefixes[other];
            break;
        }
        if (seen == kOwnSum) {
            before += ownSums[other--];  // error: race "ownSums" "__threadfence"
        }
    }
    prefixes[tile] = before + 1;
    __threadfence();
    status[tile] = kPrefix;
}
CASE("no-fence-behind-the-own-sum") {
    Buffer<int> ticket(1, zeros), status(6, zeros), ownSums(6), prefixes(6);
    scanWithNoFence<<<6, 1>>>(ticket, status, ownSums, prefixes);
}

__global__ void chainOfVolatiles(int* ticket, volatile int* ready, volatile int* sums) {
    const int tile = atomicAdd(ticket, 1);
    while (tile > 0 && ready[tile - 1] == 0) {
    }
    const int before = tile > 0 ? sums[tile - 1] : 0;  // error: race "sums" "__threadfence"
    sums[tile] = before + 1;                           // related
    ready[tile] = 1;
}
CASE("volatile-in-place-of-a-fence") {
    Buffer<int> ticket(1, zeros), ready(6, zeros), sums(6);
    chainOfVolatiles<<<6, 1>>>(ticket, ready, sums);
}

__global__ void chainWithNoVolatile(int* ticket, int* sums) {
    const int tile = atomicAdd(ticket, 1);
    int before = 0;
    while (tile > 0 && (before = sums[tile - 1]) == 0) {  // error: race "sums"
    }
    sums[tile] = before + 1;  // related
}
CASE("a-flag-that-is-not-volatile") {
    Buffer<int> ticket(1, zeros), sums(6, zeros);
    chainWithNoVolatile<<<6, 1>>>(ticket, sums);
}
