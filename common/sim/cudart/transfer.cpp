#include "sim/cudart/transfer.h"

#include <cstring>
#include <memory>
#include <vector>

#include "sim/checks/wording.h"
#include "sim/cudart/devices.h"
#include "sim/cudart/graphs/actions.h"
#include "sim/cudart/graphs/capture.h"
#include "sim/cudart/predicting.h"
#include "sim/cudart/sampling.h"
#include "sim/report/text.h"

namespace sim {
namespace {

// Finds one side's memory, and checks that all the bytes lie in it.
Rectangle locate(Runtime& runtime, const Transfer& transfer, bool isDestination) {
    const char* role = isDestination ? "destination" : "source";
    const std::uint64_t address = addressOf(isDestination ? transfer.destination : transfer.source);
    const std::size_t pitch = isDestination ? transfer.destinationPitch : transfer.sourcePitch;
    if (address == 0) {
        refuse(cudaErrorInvalidValue, concat("gets a null pointer as its ", role, "."),
               "Allocate that memory first.");
    }
    if (transfer.rows > 1 && pitch < transfer.width) {
        refuse(cudaErrorInvalidPitchValue,
               concat("gets rows of ", transfer.width, " bytes, and a ", role, " pitch of only ",
                      pitch, "."),
               "Give both in bytes; cudaMallocPitch returns the device's pitch.");
    }
    if (const auto variable = runtime.variables.find(pointerTo(address));
        variable != runtime.variables.end()) {
        refuse(cudaErrorInvalidValue,
               concat("gets the device variable ", plainName(variable->second.name), " as its ",
                      role, "."),
               "Use cudaMemcpyToSymbol or cudaMemcpyFromSymbol, or get its address from "
               "cudaGetSymbolAddress.");
    }
    const Allocation* allocation = runtime.memory.near(address);
    if (allocation == nullptr) {
        return {nullptr, address, pitch, transfer.width, transfer.rows};
    }

    if (allocation->isFreed) {
        refuse(cudaErrorInvalidValue,
               concat("gets as its ", role, " ", describe(*allocation), ", which was freed at ",
                      allocation->freedAt.userLine().brief(), "."),
               "Free a buffer after its last use.");
    }
    std::uint64_t bytes = 0;
    if (__builtin_mul_overflow(pitch, transfer.rows - 1, &bytes) ||
        __builtin_add_overflow(bytes, transfer.width, &bytes) ||
        !allocation->contains(address, bytes)) {
        refuse(
            cudaErrorInvalidValue,
            concat(isDestination ? "writes " : "reads ", std::to_string(bytes), " bytes from byte ",
                   static_cast<std::int64_t>(address - allocation->address), " of ",
                   describe(*allocation), ", which holds ", counted(allocation->size, "byte"), "."),
            "Give the allocation and the copy the same size, in bytes: elements times sizeof.");
    }
    return {allocation, address - allocation->address, pitch, transfer.width, transfer.rows};
}

std::byte* rowOf(const Rectangle& side, std::size_t row) {
    const std::uint64_t offset = side.offset + row * side.pitch;
    return side.allocation != nullptr ? side.allocation->bytes.get() + offset
                                      : static_cast<std::byte*>(pointerTo(offset));
}

bool isDeviceOnly(const Rectangle& side) {
    return side.allocation != nullptr && !side.allocation->isHostVisible();
}

// Managed and pinned memory may stand on either side.
void checkDirection(cudaMemcpyKind direction, const Rectangle& to, const Rectangle& from) {
    constexpr std::array kNames{"cudaMemcpyHostToHost", "cudaMemcpyHostToDevice",
                                "cudaMemcpyDeviceToHost", "cudaMemcpyDeviceToDevice"};
    const auto index = static_cast<std::size_t>(direction);
    if (direction == cudaMemcpyDefault) {
        return;
    }
    if (index >= kNames.size()) {
        refuse(cudaErrorInvalidMemcpyDirection, "gets no valid direction.",
               "The order is destination, source, bytes, direction.");
    }
    const bool toDevice =
        direction == cudaMemcpyHostToDevice || direction == cudaMemcpyDeviceToDevice;
    const bool fromDevice =
        direction == cudaMemcpyDeviceToHost || direction == cudaMemcpyDeviceToDevice;
    const bool hasHostForDevice =
        (toDevice && to.allocation == nullptr) || (fromDevice && from.allocation == nullptr);
    const bool hasDeviceForHost =
        (!toDevice && isDeviceOnly(to)) || (!fromDevice && isDeviceOnly(from));
    if (!hasHostForDevice && !hasDeviceForHost) {
        return;
    }

    const auto name = [](const Rectangle& side) {
        return side.allocation ? describe(*side.allocation) : "host memory";
    };
    complain(
        Kind::kApiMisuse, Severity::kError,
        concat("is told ", kNames[index], ", but its source is ", name(from),
               " and its destination is ", name(to), "."),
        to.allocation == nullptr && from.allocation == nullptr
            ? "Neither is the device's: pass the very pointer that cudaMalloc filled in, not its "
              "address, nor that of a struct which holds it."
            : "The destination comes first: check the order of the two pointers, and the "
              "direction.");
    // A GPU's driver finds out for itself that a pointer is the device's, and goes ahead.
    if (hasHostForDevice) {
        fail(cudaErrorInvalidValue);
    }
}

bool isPageable(const Rectangle& side) {
    return side.allocation == nullptr;
}

bool isOnHost(const Rectangle& side) {
    return isPageable(side) || side.allocation->isHostMemory();
}

enum class HostWait : std::uint8_t { kNone, kForEarlierWork, kForTheCopy };

// The rules of "API synchronization behavior" in the runtime's manual.
HostWait hostWaitOf(const Transfer& transfer, const Rectangle& to, const Rectangle& from) {
    if (isPageable(to) || (isOnHost(to) && isOnHost(from)) ||
        (transfer.direction == cudaMemcpyHostToHost && !isDeviceOnly(to) && !isDeviceOnly(from))) {
        return HostWait::kForTheCopy;
    }
    if (transfer.stream || (isDeviceOnly(to) && isDeviceOnly(from))) {
        return HostWait::kNone;
    }
    return isPageable(from) && isDeviceOnly(to) ? HostWait::kForEarlierWork : HostWait::kForTheCopy;
}

constexpr const char* kAwaitDefaultStream =
    "Call cudaStreamSynchronize(0) after it, or use its Async form in the stream that needs the "
    "data.";
constexpr Caveat kPageableUpload{
    "writes",
    "A copy from pageable host memory may return before the data has reached the device, and a "
    "non-blocking stream does not wait for the default stream.",
    kAwaitDefaultStream};
constexpr Caveat kWithinDevice{
    "writes",
    "A copy or memset within the device returns before it is done, and a non-blocking stream does "
    "not wait for the default stream.",
    kAwaitDefaultStream};

// Checks the transfer against others, and returns whether its memory is still there: a host
// function may have held it up until after a free.
bool check(Runtime& runtime, const Operation& operation, const Rectangle& to,
           const Rectangle& from) {
    for (const Allocation* allocation : {to.allocation, from.allocation}) {
        if (allocation != nullptr && allocation->isFreed) {
            complain(Kind::kApiMisuse, Severity::kError,
                     concat("uses ", describe(*allocation), ", which was freed at ",
                            allocation->freedAt.userLine().brief(), "."),
                     "Free a buffer after its last use.");
            return false;
        }
    }
    const auto report = [&runtime](const std::optional<Finding>& finding) {
        if (finding) {
            runtime.reporter.report(*finding);
        }
    };
    report(runtime.checks.onCopy(operation, to, from));
    noteSampledCopy(runtime, to, from);
    report(runtime.checks.checkPitch(operation, from));
    report(runtime.checks.checkPitch(operation, to));
    // Holes in a result are no second mistake after an error, and the grader judges them itself.
    if (isOnHost(to) && isDeviceOnly(from) && runtime.reporter.errors() == 0 &&
        !runtime.reporter.isSilent()) {
        report(runtime.checks.checkResult(operation, from));
    }
    return true;
}

Operation operationFor(const Runtime& runtime, const Caveat* caveat) {
    return {runtime.presentCall, runtime.callSite(), nullptr, {}, {}, caveat};
}

}  // namespace

void checkCopy(Runtime& runtime, const Transfer& transfer) {
    const Rectangle to = locate(runtime, transfer, true);
    checkDirection(transfer.direction, to, locate(runtime, transfer, false));
}

void checkFill(Runtime& runtime, const Transfer& transfer) {
    if (locate(runtime, transfer, true).allocation == nullptr) {
        refuse(cudaErrorInvalidValue, "gets a pointer to host memory.",
               "Pass a pointer from cudaMalloc, or use memset.");
    }
}

void copy(Runtime& runtime, const Transfer& transfer) {
    if (transfer.width == 0 || transfer.rows == 0) {
        return;
    }
    if (transfer.stream && isCapturing(runtime, *transfer.stream)) {
        enqueueOrCapture(runtime, *transfer.stream, copyAction(runtime, volumeOf(transfer)));
        return;
    }
    const Rectangle to = locate(runtime, transfer, true);
    const Rectangle from = locate(runtime, transfer, false);
    checkDirection(transfer.direction, to, from);
    cudaStream_t stream = transfer.stream.value_or(nullptr);
    // A graph never makes the host wait, and reads even a pageable source when the node's turn
    // comes.
    const bool isNode = runtime.settingsOf(stream).family != nullptr;
    const HostWait wait = isNode ? HostWait::kNone : hostWaitOf(transfer, to, from);
    const PeerOrder peers(runtime, transfer.stream.has_value(), {to.allocation, from.allocation});
    const Caveat* caveat = nullptr;
    if (wait == HostWait::kForEarlierWork) {
        runtime.wait(stream);
        caveat = &kPageableUpload;
    } else if (wait == HostWait::kNone && !transfer.stream) {
        caveat = &kWithinDevice;
    }

    const auto staged = std::make_shared<std::vector<std::byte>>();
    const auto work = [&runtime, to, from, staged](const Operation& operation) {
        if (!check(runtime, operation, to, from)) {
            return;
        }
        for (std::size_t row = 0; row < to.rows; ++row) {
            copyWhileRoom(rowOf(to, row),
                          staged->empty() ? rowOf(from, row) : staged->data() + row * to.width,
                          to.width);
        }
    };
    Operation operation = operationFor(runtime, caveat);
    if (isOnHost(to) != isOnHost(from)) {
        (isOnHost(to) ? operation.bytesToHost : operation.bytesToDevice) = to.width * to.rows;
    }
    if (predictor() != nullptr) {
        predictor()->describeNextTransfer(to, from);
    }
    const bool isDone = runtime.queue.submit(std::move(operation), stream, work);
    if (wait == HostWait::kForTheCopy) {
        runtime.wait(stream);
    } else if (!isDone && !isNode && isPageable(from)) {
        // The program may reuse a pageable source as soon as the call returns.
        for (std::size_t row = 0; row < from.rows; ++row) {
            staged->insert(staged->end(), rowOf(from, row), rowOf(from, row) + from.width);
        }
    }
}

void fill(Runtime& runtime, const Transfer& transfer, unsigned value, unsigned valueBytes) {
    if (transfer.width == 0 || transfer.rows == 0) {
        return;
    }
    if (transfer.stream && isCapturing(runtime, *transfer.stream)) {
        enqueueOrCapture(
            runtime, *transfer.stream,
            fillAction(runtime, {transfer.destination, transfer.destinationPitch, value & UINT8_MAX,
                                 1, transfer.width, transfer.rows}));
        return;
    }
    checkFill(runtime, transfer);
    const Rectangle to = locate(runtime, transfer, true);
    const PeerOrder peers(runtime, transfer.stream.has_value(), {to.allocation, nullptr});
    const bool waits = !transfer.stream && !isDeviceOnly(to);
    cudaStream_t stream = transfer.stream.value_or(nullptr);
    const auto work = [&runtime, to, value, valueBytes](const Operation& operation) {
        if (!check(runtime, operation, to, {})) {
            return;
        }
        const std::size_t rowsAtOnce = to.pitch == to.width ? to.rows : 1;
        for (std::size_t row = 0; row < to.rows; row += rowsAtOnce) {
            to.allocation->fill(to.offset + row * to.pitch, rowsAtOnce * to.width,
                                static_cast<std::uint8_t>(value));
        }
        for (std::size_t row = 0; valueBytes > 1 && value != 0 && row < to.rows; ++row) {
            for (std::size_t at = 0; at < to.width; at += valueBytes) {
                std::memcpy(rowOf(to, row) + at, &value, valueBytes);
            }
        }
    };
    if (predictor() != nullptr) {
        predictor()->describeNextTransfer(to, {});
    }
    runtime.queue.submit(operationFor(runtime, transfer.stream || waits ? nullptr : &kWithinDevice),
                         stream, work);
    if (waits) {
        runtime.wait(stream);
    }
}

}  // namespace sim
