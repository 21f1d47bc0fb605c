// Lab 9: running totals, by a Kogge-Stone scan in each block and a scan of the blocks' totals.
// The handout is labs/lab9_scan/README.md.
#include "scan.h"

// A block scans one tile of this many elements, with a thread for each.
inline constexpr int kBlockSize = 256;

// Scans each tile by itself, and stores the sum of tile t in totals[t].
__global__ void scanTilesKernel(const unsigned* in, unsigned* out, unsigned* totals, int n) {
    // TODO 1: Load this thread's element into its slot of an array in shared memory.

    // End of TODO 1.

    // TODO 2: Scan the slots. At each step, every slot adds the one that is a stride before it.

    // End of TODO 2.

    // TODO 3: Store this thread's sum, and have one thread store the tile's total.

    // End of TODO 3.
}

// scannedTotals[t] is the sum of the tiles from 0 to t.
__global__ void addOffsetsKernel(unsigned* out, const unsigned* scannedTotals, int n) {
    // TODO 4: Add the sum of all the earlier tiles to this thread's element.

    // End of TODO 4.
}

// in and out point to device memory.
void launchScan(const unsigned* in, unsigned* out, int n) {
    // TODO 5: Allocate the totals, and scan the tiles. If there are several, scan their totals by
    // calling this function again, and add the offsets. Free what you allocated.

    // End of TODO 5.
}
