// Fetches a step's tiles without the parts that lie below or to the right of C, for rungs 9 and up.
//
// The TMA fills a row outside the matrix with zeros, but on an H100 that takes over twice as long
// as fetching one. A tile at an edge is then the slowest, and the whole launch waits for it. Only
// the terms beyond the depth need zeros. Whatever the other rows and columns hold, their sums are
// never stored.
#pragma once

#include "tensor_maps.cuh"

// A box's size is fixed by its map, so the last row of tiles has a map with lower boxes.
struct EdgeMaps {
    InputMaps whole;
    CUtensorMap lastOfA;
};

inline EdgeMaps describeWithEdge(Matrix a, Matrix b, int tileHeight) {
    const int lastHeight = (a.height - 1) % tileHeight + 1;
    return {describeInputs(a, b, tileHeight),
            describeMatrix(a.elements, a.height, a.width, a.pitch, lastHeight)};
}

#if __CUDA_ARCH__ == 900

// As startBoxes does.
template <int kHeight, int kWidth>
__device__ void startBoxesInside(Tiles<kHeight, kWidth>& tiles, const EdgeMaps& maps, Output c,
                                 int top, int left, int start, uint64_t* barrier) {
    const int rows = min(kHeight, c.height - top);
    const int panels = tileCount(min(kWidth, c.width - left), kPanel);
    arriveAndExpect(barrier, rows * sizeof tiles.a[0] + panels * sizeof tiles.b[0]);
    startBox(tiles.a, rows == kHeight ? &maps.whole.a : &maps.lastOfA, top, start, barrier);
#pragma unroll
    for (int panel = 0; panel < Tiles<kHeight, kWidth>::kPanels; ++panel) {
        if (panel < panels) {
            startBox(tiles.b[panel], &maps.whole.b, start, left + panel * kPanel, barrier);
        }
    }
}

#endif
