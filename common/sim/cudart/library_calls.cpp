#include "sim/cudart/library_calls.h"

#include <algorithm>

#include "sim/checks/wording.h"
#include "sim/cudart/graphs/actions.h"
#include "sim/cudart/graphs/capture.h"
#include "sim/cudart/predicting.h"
#include "sim/cudart/sampling.h"
#include "sim/cudart/transfer.h"
#include "sim/report/text.h"

namespace sim {
namespace {

// One run of a library's routine.
class RoutineRun {
public:
    struct Stopped {};

    RoutineRun(Runtime& runtime, const Operation& operation)
        : runtime_(runtime), operation_(operation) {}

    void* reach(const LibraryOperand& operand) {
        std::uint64_t end = 0;
        for (const ElementRuns& runs : operand.elements) {
            end = std::max(end, runs.first + (runs.count - 1) * runs.stride + runs.length);
        }
        if (end == 0) {
            return nullptr;
        }
        const Allocation& buffer = bufferOf(operand, end);
        if (!admitsSampledOperand(runtime_, buffer, end, operand.reads)) {
            throw Stopped{};
        }
        const std::uint64_t start = addressOf(operand.start) - buffer.address;
        const std::uint64_t size = operand.elementBytes;
        for (const ElementRuns& runs : operand.elements) {
            Rectangle bytes{&buffer, start + runs.first * size, runs.stride * size,
                            runs.length * size, runs.count};
            if (bytes.pitch == bytes.width) {
                bytes.pitch = bytes.width *= std::exchange(bytes.rows, 1);
            }
            if (operand.reads) {
                checkValues(operand, bytes, start);
            }
            if (const auto race = operand.writes ? runtime_.checks.onCopy(operation_, bytes, {})
                                                 : runtime_.checks.onCopy(operation_, {}, bytes)) {
                runtime_.reporter.report(*race);
            }
        }
        if (operand.reads) {
            read.push_back(&buffer);
        }
        if (operand.writes) {
            written.push_back(&buffer);
        }
        return buffer.bytes.get() + start;
    }

    std::vector<const Allocation*> read;
    std::vector<const Allocation*> written;

private:
    [[noreturn]] void stop(Kind kind, cudaError_t fault, const std::string& what,
                           const std::string& advice) const {
        complain(kind, Severity::kError, what, advice);
        runtime_.unseenFault = fault;
        throw Stopped{};
    }

    [[nodiscard]] const Allocation& bufferOf(const LibraryOperand& operand,
                                             std::uint64_t elements) const {
        const std::uint64_t address = addressOf(operand.start);
        const Allocation* buffer = runtime_.memory.near(address);
        if (buffer == nullptr) {
            stop(Kind::kOutOfBounds, cudaErrorIllegalAddress,
                 concat("gets ", address == 0 ? "a null pointer" : "a pointer to host memory",
                        " as ", operand.name, "."),
                 "It runs on the device: allocate with cudaMalloc, and copy the data there.");
        }
        if (buffer->isFreed) {
            stop(Kind::kOutOfBounds, cudaSuccess,
                 concat("gets as ", operand.name, " ", describe(*buffer), ", which was freed at ",
                        buffer->freedAt.userLine().brief(), "."),
                 "Free a buffer after its last use.");
        }
        if (address % operand.elementBytes != 0) {
            stop(Kind::kMisaligned, cudaErrorMisalignedAddress,
                 concat("gets as ", operand.name, " an address that is no multiple of ",
                        operand.elementBytes, "."),
                 "Count offsets in elements, on a pointer of the elements' type.");
        }
        if (elements > buffer->size ||
            !buffer->contains(address, elements * operand.elementBytes)) {
            stop(Kind::kOutOfBounds, cudaSuccess,
                 concat("needs ", operand.name, " to span ", counted(elements, "element"), " of ",
                        operand.elementBytes, " bytes, from byte ",
                        static_cast<std::int64_t>(address - buffer->address), " of ",
                        describe(*buffer), ", which holds ", counted(buffer->size, "byte"), "."),
                 "Check the sizes, strides and leading dimensions. Matrices lie column by column, "
                 "so "
                 "a leading dimension counts rows.");
        }
        return *buffer;
    }

    // What an earlier mistake left unwritten is no second one.
    void checkValues(const LibraryOperand& operand, const Rectangle& bytes,
                     std::uint64_t start) const {
        const Shadow& shadow = runtime_.checks.shadowOf(*bytes.allocation);
        for (std::uint64_t row = 0; row < bytes.rows && runtime_.reporter.errors() == 0; ++row) {
            const std::uint64_t begin = bytes.offset + row * bytes.pitch;
            const std::uint64_t gap = shadow.endOfRun(begin, begin + bytes.width, true);
            if (gap < begin + bytes.width) {
                complain(Kind::kUninitializedRead, Severity::kError,
                         concat("reads element ", (gap - start) / operand.elementBytes, " of ",
                                operand.name, ", in ", describe(*bytes.allocation),
                                ", which nothing has written."),
                         operand.writes
                             ? "The routine updates this operand, so fill it first. With a "
                               "beta of 0, it reads none of the old values."
                             : "cudaMalloc does not clear memory: fill it first, and check "
                               "the sizes and leading dimensions.");
                return;
            }
        }
    }

    Runtime& runtime_;
    const Operation& operation_;
};

}  // namespace
}  // namespace sim

using namespace sim;  // NOLINT(google-build-using-namespace)

extern "C" {

cudaError_t labSimEnqueue(const char* call, cudaStream_t stream, bool hostWaits,
                          const std::function<void(const ReachOperand&)>& routine) {
    const auto enqueue = [routine, hostWaits](Runtime& runtime, cudaStream_t in) {
        const auto work = [&runtime, routine, hostWaits](const Operation& operation) {
            RoutineRun run(runtime, operation);
            try {
                routine([&run](const LibraryOperand& operand) { return run.reach(operand); });
            } catch (const RoutineRun::Stopped&) {
                return;
            }
            noteSampledRoutine(runtime, run.read, run.written, hostWaits);
        };
        if (predictor() != nullptr) {
            predictor()->noteLibraryWork(runtime.presentCall);
        }
        runtime.queue.submit({runtime.presentCall, runtime.callSite()}, in, work);
    };
    return api(call, [&](Runtime& runtime) {
        runtime.presentCallAt = CallStack::here();  // From inside the routine it is too far up.
        if (hostWaits) {
            enqueue(runtime, stream);
            runtime.wait(stream);
        } else {
            enqueueOrCapture(runtime, stream,
                             makeAction(runtime, cudaGraphNodeTypeKernel, enqueue));
        }
    });
}

bool labSimComputes() {
    return admitsSampledArithmetic(Runtime::get());
}

cudaError_t labSimCopy(const char* call, void* to, std::size_t toPitch, const void* from,
                       std::size_t fromPitch, std::size_t width, std::size_t rows,
                       const cudaStream_t* stream) {
    return api(call, [&](Runtime& runtime) {
        if (width != 0 && rows != 0 && runtime.memory.near(addressOf(to)) == nullptr &&
            runtime.memory.near(addressOf(from)) == nullptr) {
            refuse(cudaErrorInvalidValue, "gets no pointer to device memory.",
                   "Pass the very pointer that cudaMalloc filled in.");
        }
        const bool isOneRun = toPitch == width && fromPitch == width;
        Transfer transfer =
            isOneRun ? Transfer{to, from, width * rows}
                     : Transfer{to, from, width, cudaMemcpyDefault, {}, rows, toPitch, fromPitch};
        if (stream != nullptr) {
            transfer.stream = *stream;
        }
        copy(runtime, transfer);
    });
}

void labSimReportMisuse(const char* call, const std::string& what, const std::string& advice) {
    query(call, [&](Runtime&) { complain(Kind::kApiMisuse, Severity::kError, what, advice); });
}

void labSimReportUnsupported(const char* call, const std::string& what) {
    query(call, [&](Runtime&) { refuseUnsupported(what); });
}

}  // extern "C"
