#include "sim/checks/races/race_advice.h"

#include <algorithm>
#include <array>
#include <vector>

#include "sim/exec/tile.h"

namespace sim {
namespace {

// For accesses on different lines, in the order of Reach.
constexpr std::array<Lesson, 6> kLessons{{
    {"That asynchronous copy has not been waited for.",
     "Commit the copy and wait for it, and then call __syncthreads() if other threads use the "
     "data. If it was given a cuda::barrier or an mbarrier, wait on that."},
    {"The host has not waited for that work, which a GPU may not even have started.",
     "Call cudaDeviceSynchronize(), or cudaStreamSynchronize() on its stream, first."},
    {"They are in different streams, and nothing makes one wait for the other.",
     "Put both in one stream, or order them with cudaStreamSynchronize() or "
     "cudaStreamWaitEvent()."},
    {"Blocks run in any order, and nothing makes one of these wait for the other.",
     "Give each block its own elements, or use an atomic such as atomicAdd; to hand data to "
     "another block, use a second kernel, or an atomic or volatile flag with __threadfence() "
     "before it is set and after it is read."},
    {"No barrier lies between the two, so either may come first.",
     "Put __syncthreads() between them, remembering the way round a loop; for a value that many "
     "threads update, use an atomic such as atomicAdd."},
    {"They share a warp, but its lanes need not run in step, so either may come first.",
     "Put __syncwarp() or __syncthreads() between them, splitting a line that does both into a "
     "read and a write; for a value that many threads update, use an atomic."},
}};

bool isBarrier(const Instruction& instruction, Reach reach) {
    const bool isSyncwarp = instruction.role == Role::kExchange && instruction.outputCount == 0;
    return instruction.role == Role::kBarrier || (reach == Reach::kLanes && isSyncwarp);
}

// Whether the code can get from a store of this line to a load of it without passing a barrier, as
// in a loop that has none. The compiler may have unrolled that loop, so this follows the flow.
bool repeatsWithoutBarrier(const Function& function, std::uint32_t site, Reach reach) {
    const std::vector<Instruction>& code = function.code;
    std::vector<std::size_t> pending;
    for (std::size_t pc = 0; pc < code.size(); ++pc) {
        if (code[pc].site == site && code[pc].role == Role::kStore) {
            pending.push_back(pc);
        }
    }
    std::vector<bool> isSeen(code.size());
    while (!pending.empty()) {
        const std::size_t pc = pending.back();
        pending.pop_back();
        // A function that is called may hold a barrier.
        if (pc == code.size() || isSeen[pc] || isBarrier(code[pc], reach) ||
            code[pc].role == Role::kCall) {
            continue;
        }
        isSeen[pc] = true;
        const Instruction& instruction = code[pc];
        if (instruction.site == site && instruction.role == Role::kLoad) {
            return true;
        }
        for (const Edge& target : instruction.targets) {
            pending.push_back(target.pc);
        }
        if (instruction.role < Role::kBranch || instruction.guard != kNoRow) {
            pending.push_back(pc + 1);
        }
    }
    return false;
}

// if (i == 0) *result = 0; ... atomicAdd(result, x);
Lesson storeAmongAtomics(Reach reach, Space space) {
    if (space == Space::kShared) {
        return {"A plain store races with atomics, and can wipe out what they have done.",
                "If the store sets the starting value, put __syncthreads() between it and the "
                "atomics; if it sets a flag or frees a lock, use atomicExch."};
    }
    return {
        reach == Reach::kBlocks
            ? "A plain store races with the other blocks' atomics, and can wipe out what they "
              "have done. Blocks run in any order, and no barrier orders them."
            : "A plain store races with atomics, and can wipe out what they have done. A "
              "barrier would order this block's threads, but no barrier orders blocks.",
        "If the store sets the starting value, take it out of the kernel and clear the result "
        "before the launch, with cudaMemset; if it sets a flag or frees a lock, use atomicExch."};
}

// *total += x;
Lesson lostUpdate(Reach reach) {
    return {reach == Reach::kBlocks
                ? "Blocks run in any order, and no barrier orders them: both can read the old "
                  "value, and then one update is lost."
                : "The line reads the value and then writes it: both can read the old value, and "
                  "then one update is lost.",
            "Make the update one step, with an atomic such as atomicAdd or atomicMax; if each "
            "thread should have an element of its own, check the index."};
}

// s[i] += s[i - d];
Lesson updateInPlace(const Racer& reader, Reach reach) {
    if (reach == Reach::kBlocks) {
        return {
            "Blocks run in any order, and no barrier orders them, so the read may get the old "
            "value or the new.",
            "Read from one buffer and write to another (double buffering); if there are several "
            "steps, launch a kernel for each, and swap the buffers in between."};
    }
    const auto& functions = reader.operation->program->functions;
    if (std::any_of(functions.begin(), functions.end(), [&](const Function& function) {
            return repeatsWithoutBarrier(function, reader.epoch.by.site, reach);
        })) {
        return {
            reach == Reach::kLanes
                ? "They share a warp, but its lanes need not run in step. No barrier lies between "
                  "one round and the next, so one may be a round ahead."
                : "No barrier lies between one round of this line and the next, so one thread may "
                  "be a round ahead of the other.",
            "End each round with __syncthreads(), outside any if; where a round also reads "
            "elements that it writes, read into a variable, call __syncthreads(), and then write."};
    }
    return {
        reach == Reach::kLanes
            ? "They share a warp, but its lanes need not run in step. So the read may get the old "
              "value or the new, and a barrier before or after the line cannot help."
            : "The read may get the old value or the new, and a barrier before or after the line "
              "cannot help.",
        "Split the line: read into a variable, call __syncthreads() outside any if, and then "
        "write; or read from one array and write to another (double buffering)."};
}

Lesson missingAcquire(Reach reach) {
    return {
        "That thread released its access through a flag, which this side has read but not "
        "acquired. This often works, but the memory model allows a stale value.",
        reach == Reach::kBlocks
            ? "Call __threadfence() after the atomic or volatile read of the flag, or read it "
              "with memory_order_acquire at device scope."
            : "Call __threadfence_block() after the atomic or volatile read of the flag, or "
              "read it with memory_order_acquire."};
}

Lesson asyncTileLesson(Tile::Job job) {
    if (job == Tile::kBulkLoad) {
        return {
            "A bulk copy may write at any moment from its start until its mbarrier's phase ends.",
            "Let every reader wait for that phase; before a stage is filled again, wait until "
            "all its readers are done, at a second mbarrier or a __syncthreads()."};
    }
    if (job == Tile::kBulkStore) {
        return {"A bulk copy may read at any moment from its start until it has been waited for.",
                "Put __syncthreads() between the stores and the copy; before the array is used "
                "again, run cp.async.bulk.commit_group and wait_group.read 0, and then "
                "__syncthreads()."};
    }
    return {"A wgmma may read at any moment from its start until it has been waited for.",
            "Put a barrier between the stores and the wgmma; before the tile is filled again, run "
            "wgmma.commit_group and wgmma.wait_group, and then a barrier."};
}

}  // namespace

Lesson lessonOf(const Racer& blamed, const Racer& other, Reach reach, Hazard hazard, Space space) {
    if (hazard == Hazard::kMissingAcquire) {
        return missingAcquire(reach);
    }
    if (hazard == Hazard::kSameValue) {
        return {"That works, as long as the values agree.",
                reach == Reach::kBlocks
                    ? "If each block should have its own elements, add blockIdx to the index; "
                      "otherwise let one thread store it."
                    : "Let one thread store it, as in if (threadIdx.x == 0)."};
    }
    if (space == Space::kShared) {
        const Racer& writer = blamed.kind == Access::kWrite ? blamed : other;
        for (const Tile* tile : {writer.asyncTile(), blamed.asyncTile(), other.asyncTile()}) {
            if (tile != nullptr) {
                return asyncTileLesson(tile->job);
            }
        }
    }
    const Lesson& general = kLessons[static_cast<std::size_t>(reach)];
    if (reach < Reach::kBlocks) {
        return general;
    }
    if (blamed.kind == Access::kWrite && other.kind == Access::kAtomic) {
        return storeAmongAtomics(reach, space);
    }
    if (other.kind == Access::kAtomic) {
        return {general.why,
                reach == Reach::kBlocks
                    ? "Read the total in a second kernel, or in the block that an atomic counter "
                      "shows to be last, with __threadfence() before and after that atomic; if any "
                      "recent value will do, say so by reading it through a volatile pointer."
                    : "Put __syncthreads() between the atomics and the read, remembering the way "
                      "round a loop."};
    }
    // Where blocks wait for each other, a lock or flag may be meant to order even a single line.
    const bool mayLackFence = reach == Reach::kBlocks &&
                              blamed.operation->program->communication == Communication::kWaits;
    if (blamed.epoch.by.site != other.epoch.by.site || mayLackFence) {
        return general;
    }
    if (blamed.epoch.by.isUpdate != 0 && other.epoch.by.isUpdate != 0) {
        return lostUpdate(reach);
    }
    if (blamed.kind != other.kind) {
        return updateInPlace(blamed, reach);
    }
    return {general.why, reach == Reach::kBlocks
                             ? "If each thread should have a place of its own, check how the index "
                               "is worked out: two have the same, and no barrier or fence will "
                               "help. To combine their values, use an atomic such as atomicAdd."
                             : "Give each thread its own element or variable, or let one thread "
                               "store it, as in if (threadIdx.x == 0)."};
}

}  // namespace sim
