#include "sim/exec/special.h"

#include <iterator>

#include "sim/exec/block.h"
#include "sim/exec/device.h"

namespace sim {
namespace {

struct Special {
    std::string_view name;
    std::uint64_t (*value)(const Warp& warp, unsigned lane);
    bool variesByLane = false;
};

const Launch& launchOf(const Warp& warp) {
    return warp.block().launch();
}

template <std::uint32_t Extent::* kAxis>
std::uint64_t threadIndex(const Warp& warp, unsigned lane) {
    return warp.block().threadIndex(warp.thread(lane)).*kAxis;
}

template <std::uint32_t Extent::* kAxis>
std::uint64_t blockIndex(const Warp& warp, unsigned /*lane*/) {
    return launchOf(warp).grid.at(warp.block().index()).*kAxis;
}

template <Extent Launch::* kExtent, std::uint32_t Extent::* kAxis>
std::uint64_t length(const Warp& warp, unsigned /*lane*/) {
    return launchOf(warp).*kExtent.*kAxis;
}

template <std::uint64_t kValue>
std::uint64_t constant(const Warp& /*warp*/, unsigned /*lane*/) {
    return kValue;
}

template <bool kBelow, bool kOwn, bool kAbove>
std::uint64_t laneMask(const Warp& /*warp*/, unsigned lane) {
    return (kBelow ? firstLanes(lane) : 0) | (kOwn ? laneBit(lane) : 0) |
           (kAbove ? ~firstLanes(lane + 1) : 0);
}

std::uint64_t laneId(const Warp& /*warp*/, unsigned lane) {
    return lane;
}
std::uint64_t warpId(const Warp& warp, unsigned /*lane*/) {
    return warp.index();
}

std::uint64_t multiprocessorId(const Warp& warp, unsigned /*lane*/) {
    return warp.block().index() % warp.block().launch().multiprocessors;
}

std::uint64_t multiprocessorCount(const Warp& warp, unsigned /*lane*/) {
    return warp.block().launch().multiprocessors;
}

std::uint64_t dynamicSharedBytes(const Warp& warp, unsigned /*lane*/) {
    return launchOf(warp).dynamicSharedBytes;
}

// Cooperative groups read the address of the grid's barrier from two driver registers.
template <unsigned kShift>
std::uint64_t gridBarrier(const Warp& warp, unsigned /*lane*/) {
    return launchOf(warp).gridBarrier >> kShift;
}

constexpr Special kSpecials[] = {
    {"%tid.x", threadIndex<&Extent::x>, true},
    {"%tid.y", threadIndex<&Extent::y>, true},
    {"%tid.z", threadIndex<&Extent::z>, true},
    {"%ctaid.x", blockIndex<&Extent::x>},
    {"%ctaid.y", blockIndex<&Extent::y>},
    {"%ctaid.z", blockIndex<&Extent::z>},
    {"%ntid.x", length<&Launch::block, &Extent::x>},
    {"%ntid.y", length<&Launch::block, &Extent::y>},
    {"%ntid.z", length<&Launch::block, &Extent::z>},
    {"%nctaid.x", length<&Launch::grid, &Extent::x>},
    {"%nctaid.y", length<&Launch::grid, &Extent::y>},
    {"%nctaid.z", length<&Launch::grid, &Extent::z>},
    {"%laneid", laneId, true},
    {"%lanemask_lt", laneMask<true, false, false>, true},
    {"%lanemask_le", laneMask<true, true, false>, true},
    {"%lanemask_eq", laneMask<false, true, false>, true},
    {"%lanemask_ge", laneMask<false, true, true>, true},
    {"%lanemask_gt", laneMask<false, false, true>, true},
    {"%warpid", warpId},
    {"%nwarpid", constant<device::kMultiprocessorThreads / kWarpSize>},
    {"%smid", multiprocessorId},
    {"%nsmid", multiprocessorCount},
    {"WARP_SZ", constant<kWarpSize>},
    {"%dynamic_smem_size", dynamicSharedBytes},
    {"%envreg1", gridBarrier<32>},
    {"%envreg2", gridBarrier<0>},
};

}  // namespace

std::optional<std::uint64_t> specialNamed(std::string_view name) {
    for (std::uint64_t i = 0; i < std::size(kSpecials); ++i) {
        if (kSpecials[i].name == name) {
            return i;
        }
    }
    return std::nullopt;
}

void fillSpecial(std::uint64_t special, const Warp& warp, Row& row) {
    const Special& entry = kSpecials[special];
    if (!entry.variesByLane) {
        row.fill(entry.value(warp, 0));
        return;
    }
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
        row[lane] = entry.value(warp, lane);
    }
}

}  // namespace sim
