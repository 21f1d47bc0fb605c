// OpenCL's calls that prepare work and put it in a queue.
#include <cstring>

#include "opencl/info.h"
#include "opencl/watch/failures.h"
#include "opencl/watch/state.h"
#include "sim/report/text.h"

namespace opencl::watch {
namespace {

// What every clEnqueue function is given.
struct Enqueued {
    cl_command_queue queue;
    cl_uint waitCount;
    const cl_event* waitList;
    cl_event* event;

    // Checks all that the call is given. `subject` is its buffer or kernel.
    cl_int check(const char* function, const void* subject) const {
        const cl_int status = checkAlive(function, {queue, subject});
        return status != CL_SUCCESS ? status : checkAlive(function, waitCount, waitList);
    }

    Waits::Command record() const {
        const Locked state;
        if (event != nullptr) {
            state->objects.add(kEvent, *event);
        }
        return state->waits.enqueue(queue, waitCount > 0, event != nullptr ? *event : nullptr);
    }
};

struct Transfer {
    cl_mem buffer;
    cl_bool blocks;
    std::size_t offset;
    std::size_t size;
    bool isToHost;
};

template <typename Call>
cl_int transfer(const char* function, const Enqueued& enqueued, const Transfer& what,
                const Call& call) {
    if (const cl_int status = enqueued.check(function, what.buffer); status != CL_SUCCESS) {
        return status;
    }
    // The library would let it run on into the guard zone.
    const std::optional<std::size_t> room = Locked()->guards.sizeOf(what.buffer);
    if (room && (what.size > *room || what.offset > *room - what.size)) {
        return checked(
            function, CL_INVALID_VALUE,
            sim::concat("It is asked for ", sim::counted(what.size, "byte"), " from offset ",
                        what.offset, ", of a buffer that has ", *room, "."));
    }
    const cl_int status = checked(function, call());
    if (status == CL_SUCCESS) {
        const Locked state;
        const Waits::Command command = enqueued.record();
        if (what.isToHost) {
            state->waits.expectWaitFor(enqueued.queue, command);
        }
        if (what.blocks != CL_FALSE) {
            state->waits.await(command);
        }
    }
    return status;
}

// Some devices accept an empty launch, or a last work-group that is not full. OpenCL 1.2 does not.
// A CPU also accepts larger work-groups than a GPU does, and a grade must not depend on which it
// is.
cl_int checkSizes(const char* function, cl_uint dimensions, const size_t* global,
                  const size_t* local) {
    constexpr cl_uint kMaxDimensions = 3;
    constexpr size_t kLargestGroup = 1024;
    size_t groupSize = 1;
    for (cl_uint i = 0; global != nullptr && i < std::min(dimensions, kMaxDimensions); ++i) {
        if (global[i] == 0) {
            return checked(function, CL_INVALID_GLOBAL_WORK_SIZE, "The global size is 0.");
        }
        if (local != nullptr && local[i] != 0 && global[i] % local[i] != 0) {
            return checked(function, CL_INVALID_WORK_GROUP_SIZE,
                           sim::concat("The global size, ", global[i],
                                       ", is no multiple of the local size, ", local[i], "."));
        }
        groupSize *= local != nullptr ? local[i] : 1;
    }
    if (groupSize > kLargestGroup) {
        return checked(function, CL_INVALID_WORK_GROUP_SIZE,
                       sim::concat("A work-group has ", groupSize,
                                   " work-items, and a GPU takes at most ", kLargestGroup, "."));
    }
    return CL_SUCCESS;
}

// False where the library does not know, as for a program made from a binary.
bool takesBuffer(cl_kernel kernel, cl_uint index) {
    const auto space = infoOf<cl_kernel_arg_address_qualifier>(clGetKernelArgInfo, kernel, index,
                                                               CL_KERNEL_ARG_ADDRESS_QUALIFIER);
    return (space == CL_KERNEL_ARG_ADDRESS_GLOBAL || space == CL_KERNEL_ARG_ADDRESS_CONSTANT) &&
           textOf(clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_NAME).find('*') !=
               std::string::npos;
}

void noteLaunch(cl_kernel kernel) {
    const Locked state;
    state->lastLaunch = sim::CallStack::here();
    sim::Profile launch;
    launch.kernel = textOf(clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME);
    launch.lines[{}];  // One line with no counts, which tells the grader that a kernel ran.
    state->reporter.report(launch);
    for (const Object& buffer : state->objects.ofType(kBuffer)) {
        const auto flags = infoOf<cl_mem_flags>(clGetMemObjectInfo,
                                                static_cast<cl_mem>(buffer.handle), CL_MEM_FLAGS);
        if ((flags & (CL_MEM_USE_HOST_PTR | CL_MEM_READ_ONLY)) == CL_MEM_USE_HOST_PTR) {
            state->waits.expectRead();
        }
    }
}

}  // namespace

extern "C" {

WATCHED cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                                    size_t offset, size_t size, const void* from, cl_uint waitCount,
                                    const cl_event* waitList, cl_event* event) {
    return transfer(__func__, {queue, waitCount, waitList, event},
                    {buffer, blocks, offset, size, false}, [&] {
                        return REAL(clEnqueueWriteBuffer)(queue, buffer, blocks, offset, size, from,
                                                          waitCount, waitList, event);
                    });
}

WATCHED cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                                   size_t offset, size_t size, void* to, cl_uint waitCount,
                                   const cl_event* waitList, cl_event* event) {
    return transfer(__func__, {queue, waitCount, waitList, event},
                    {buffer, blocks, offset, size, true}, [&] {
                        return REAL(clEnqueueReadBuffer)(queue, buffer, blocks, offset, size, to,
                                                         waitCount, waitList, event);
                    });
}

WATCHED void* clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                                 cl_map_flags flags, size_t offset, size_t size, cl_uint waitCount,
                                 const cl_event* waitList, cl_event* event, cl_int* status) {
    void* mapped = nullptr;
    const cl_int result = transfer(
        __func__, {queue, waitCount, waitList, event}, {buffer, blocks, offset, size, true}, [&] {
            cl_int own = CL_SUCCESS;
            mapped = REAL(clEnqueueMapBuffer)(queue, buffer, blocks, flags, offset, size, waitCount,
                                              waitList, event, &own);
            return own;
        });
    if (status != nullptr) {
        *status = result;
    }
    return mapped;
}

WATCHED cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
    const void* handle = nullptr;
    if (size == sizeof handle && value != nullptr) {
        std::memcpy(static_cast<void*>(&handle), value, sizeof handle);
    }
    if (const cl_int status = checkAlive(__func__, {kernel, handle}); status != CL_SUCCESS) {
        return status;
    }
    // The library would take it on trust, and fail in the launch or crash.
    if (handle != nullptr && Locked()->objects.find(handle) == nullptr &&
        takesBuffer(kernel, index)) {
        return checked(__func__, CL_INVALID_MEM_OBJECT,
                       sim::concat("Argument ", index, " must be a buffer, and is none."));
    }
    return checked(
        __func__, REAL(clSetKernelArg)(kernel, index, size, value),
        sim::concat("Argument ", index, " is given as ", sim::counted(size, "byte"), "."));
}

WATCHED cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                      const size_t* offset, const size_t* global,
                                      const size_t* local, cl_uint waitCount,
                                      const cl_event* waitList, cl_event* event) {
    const Enqueued enqueued{queue, waitCount, waitList, event};
    cl_int status = enqueued.check(__func__, kernel);
    if (status == CL_SUCCESS) {
        status = checkSizes(__func__, dimensions, global, local);
    }
    if (status != CL_SUCCESS) {
        return status;
    }
    const bool isSkipped = Locked()->participants == opencl::Participants::kNone;
    status = isSkipped ? clEnqueueMarkerWithWaitList(queue, waitCount, waitList, event)
                       : REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global,
                                                      local, waitCount, waitList, event);
    if (checked(__func__, status) == CL_SUCCESS) {
        enqueued.record();
        noteLaunch(kernel);
    }
    return status;
}

WATCHED cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint waitCount,
                             const cl_event* waitList, cl_event* event) {
    const size_t one = 1;
    return clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &one, &one, waitCount, waitList,
                                  event);
}

}  // extern "C"

}  // namespace opencl::watch
