// Checks that the threads which should meet at a barrier or a warp function do.
#pragma once

#include "sim/exec/observer.h"

namespace sim {

class Block;

void checkBarrier(Block& block, const Rendezvous& rendezvous);
void checkMask(const Warp& warp, const Exchange& exchange);

}  // namespace sim
