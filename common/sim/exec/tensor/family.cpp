// The table of the tensor cores' instructions and of those that go with them, and what they share.
// exec/tile.h says how they work.
#include <charconv>

#include "sim/exec/block.h"
#include "sim/exec/ops/families.h"
#include "sim/exec/tensor/instructions.h"
#include "sim/ptx/module.h"
#include "sim/report/text.h"

namespace sim {
namespace {

// Takes a letter and the number after it off the front. Gives 0 if they are not there.
std::uint32_t takeSide(std::string_view& text, char letter) {
    std::uint16_t side = 0;
    if (!text.empty() && text.front() == letter) {
        const char* end = std::from_chars(text.data() + 1, text.data() + text.size(), side).ptr;
        text.remove_prefix(end - text.data());
    }
    return side;
}

// setmaxnreg hands registers from some warps to others, and the simulator has as many as it needs.
void decodeRegisterShare(Decoding& d) {
    d.needOneOf({"inc", "dec"});
    Decoding::require(d.take("sync") && d.take("aligned") && d.take("u32"));
    d.literal();
    d.instruction.execute = doNothing;
}

// A policy is a hint for the L2 cache, which the simulator does not have.
void decodeCachePolicy(Decoding& d) {
    Decoding::require(d.take("fractional") && d.take("b64"));
    while (d.takeOneOf({"L2::evict_last", "L2::evict_normal", "L2::evict_first",
                        "L2::evict_unchanged"}) >= 0) {
    }
    d.output();
    if (d.operandsLeft() > 0) {
        d.takeOperand();
    }
    d.instruction.execute = doNothing;
}

}  // namespace

Shape takeShape(Decoding& d) {
    const std::string_view opcode = d.instruction.statement->opcode;
    for (std::size_t dot = opcode.find(".m"); dot != std::string_view::npos;
         dot = opcode.find(".m", dot + 1)) {
        const std::string_view modifier =
            opcode.substr(dot + 1, opcode.find('.', dot + 1) - dot - 1);
        std::string_view rest = modifier;
        const Shape shape{takeSide(rest, 'm'), takeSide(rest, 'n'), takeSide(rest, 'k')};
        if (shape.k != 0 && rest.empty()) {
            d.take(modifier);
            return shape;
        }
    }
    Decoding::require(false);
    return {};
}

Tile& beginTile(Decoding& d, Tile::Job job, Handler handler) {
    Instruction& instruction = d.instruction;
    instruction.role = Role::kTile;
    instruction.execute = handler;
    instruction.tile = std::make_shared<Tile>();
    instruction.tile->job = job;
    return *instruction.tile;
}

Tile& beginWarpTile(Decoding& d, Tile::Job job, Handler handler) {
    Decoding::require(d.take("sync") && d.take("aligned"));
    d.instruction.endsRun = true;  // Lanes that waited here go on with those that came last.
    return beginTile(d, job, handler);
}

Tile* takeGroupInstruction(Decoding& d) {
    const int which = d.takeOneOf({"commit_group", "wait_group"});
    if (which < 0) {
        return nullptr;
    }
    Tile& tile = beginTile(d, which == 0 ? Tile::kCommit : Tile::kWait, announceTile);
    if (tile.job == Tile::kWait) {
        tile.groupsLeft = static_cast<std::uint16_t>(d.literal());
    }
    return &tile;
}

void announceTile(const Step& step) {
    Observer& observer = step.warp.block().observer();
    observer.onTile({step}, false);
    observer.onTile({step}, true);
}

void stopTile(const Step& step, Kind kind, const std::string& what, const std::string& advice,
              std::optional<Fault> fault) {
    const Block& block = step.warp.block();
    const Fault usual = kind == Kind::kMisaligned    ? Fault::kMisalignedAddress
                        : kind == Kind::kUnsupported ? Fault::kUnsupported
                                                     : Fault::kIllegalInstruction;
    std::string thread = block.nameThread(step.warp.thread(firstLane(step.lanes)));
    thread[0] = 'T';
    block.stop(fault.value_or(usual), kind, step.warp.site(step.instruction),
               concat(thread, " ", what), advice);
}

bool completesWarp(const Step& step) {
    Warp& warp = step.warp;
    const auto waitsHere = [&step](const Path& path) {
        return path.state == Path::kAtTile && path.waitsAt == &step.instruction &&
               path.frame == &step.warp.frame();
    };
    LaneMask present = step.lanes;
    for (const Path& path : warp.paths()) {
        present |= waitsHere(path) ? path.lanes : 0;
    }
    if (present != kAllLanes) {
        warp.wait(step, Path::kAtTile);
        if (warp.live() != kAllLanes) {
            stopAtTile(warp, warp.paths().back());
        }
        return false;
    }
    for (Path& path : warp.paths()) {
        if (waitsHere(path)) {
            path.state = Path::kReady;
        }
    }
    return true;
}

Family tensorFamily() {
    return {
        {"mma", decodeMma},
        {"ldmatrix", decodeLoadMatrix},
        {"stmatrix", decodeStoreMatrix},
        {"movmatrix", decodeMoveMatrix},
        {"wmma", decodeWmma},
        {"wgmma", decodeWgmma},
        {"setmaxnreg", decodeRegisterShare},
        {"createpolicy", decodeCachePolicy},
    };
}

}  // namespace sim
