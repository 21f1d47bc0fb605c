// Lab 7 beside cuDNN, and beside NPP where that is installed, for `make bench`.
#if __has_include(<nppi.h>)
#include "npp_peer.cuh"
#define HAS_NPP
#endif

#include "bench/device_data.cuh"
#include "bench/peers.h"
#include "cudnn_peer.h"
#include "filtered.cuh"
#include "gold.h"

namespace course {

Peers makePeers() {
    Peers peers;
    peers.peers = {lab7::cudnnPeer()};
#ifdef HAS_NPP
    peers.peers.push_back(lab7::nppPeer());
#endif
    peers.curveAxis = "side of the square image, at radius 3";
    peers.timed = {{{8192, 8192, 1}}, {{8192, 8192, 3}, {true, 8192}}, {{8192, 8192, 7}}};
    for (const int side : {64, 256, 1024, 4096}) {
        peers.timed.push_back({{side, side, 3}, {side == 256, 1.0 * side}});
    }
    peers.addUnshown({{8191, 8191, 1}, {8191, 8191, 3}});
    peers.sweep = {/*count=*/48, /*most=*/{1 << 14, 1 << 14, lab7::kLargestRadius},
                   /*mostProduct=*/0x1p27};
    for (const int radius : {1, 2, 4}) {
        peers.addReal("full HD video", {{1080, 1920, radius}});
        peers.addReal("a 12-megapixel photo", {{3024, 4032, radius + 1}});
    }
    peers.check = [](const spec::Arguments& with, double allowed) {
        const spec::Sizes& sizes = with.sizes;
        return check(
            with.buffers[2], std::size_t(sizes[0]) * sizes[1],
            lab7::Filtered<double>{with.buffers[0], with.buffers[1], sizes[0], sizes[1], sizes[2]},
            allowed);
    };
    return peers;
}

}  // namespace course
