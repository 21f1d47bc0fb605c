// How the blocks of one kernel hand each other a vector, with no barrier and no fence.
//
// Each element has a mailbox of 8 bytes in global memory: its float, and a stamp that says which
// token and layer it belongs to. As in lab 9's look-back, one store writes both, so whoever sees
// the right stamp has the right float too. A reader loads its mailboxes until all have that stamp.
#pragma once

#include "split_sums.cuh"

using Mailbox = unsigned long long;

// A vector's mailboxes, and the stamp of the values that are to pass through them now.
struct Mail {
    volatile Mailbox* boxes;  // Without volatile, a thread could wait for ever on a stale copy.
    unsigned stamp;

    __device__ void send(int element, float value) const {
        boxes[element] = (Mailbox)stamp << 32 | __float_as_uint(value);
    }

    // Two neighbouring mailboxes in one load. C++ has no volatile load of a vector.
    __device__ ulonglong2 lookAt(int pair) const {
        ulonglong2 both;
        asm volatile("ld.volatile.global.v2.u64 {%0, %1}, [%2];"
                     : "=l"(both.x), "=l"(both.y)
                     : "l"(boxes + 2 * pair)
                     : "memory");
        return both;
    }

    // Waits for the pairs of elements number first, first + kSplitThreads and so on, and gives
    // zeros for those from `end` on. The first looks at all of them are in flight together.
    template <int kCount>
    __device__ void receive(int first, int end, float2 (&values)[kCount]) const {
        const Mailbox zero = (Mailbox)stamp << 32;
        ulonglong2 pairs[kCount];
#pragma unroll
        for (int i = 0; i < kCount; ++i) {
            const int pair = first + i * kSplitThreads;
            pairs[i] = pair < end ? lookAt(pair) : ulonglong2{zero, zero};
        }
#pragma unroll
        for (int i = 0; i < kCount; ++i) {
            while (pairs[i].x >> 32 != stamp || pairs[i].y >> 32 != stamp) {
                pairs[i] = lookAt(first + i * kSplitThreads);
            }
            values[i] = {__uint_as_float((unsigned)pairs[i].x),
                         __uint_as_float((unsigned)pairs[i].y)};
        }
    }
};
