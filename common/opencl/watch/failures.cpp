#include "opencl/watch/failures.h"

#include "opencl/errors.h"
#include "opencl/watch/state.h"
#include "sim/report/text.h"

namespace opencl::watch {
namespace {

const char* adviceFor(cl_int status) {
    switch (status) {
        case CL_INVALID_ARG_SIZE:
            return "Give the size of the argument itself: sizeof(cl_mem) for a buffer, and "
                   "sizeof(cl_int) for an int.";
        case CL_INVALID_ARG_INDEX:
            return "A kernel's arguments count from 0.";
        case CL_INVALID_KERNEL_ARGS:
            return "Call clSetKernelArg for every argument of the kernel.";
        case CL_INVALID_KERNEL_NAME:
            return "Give the name of a function that the source marks with __kernel.";
        case CL_INVALID_PROGRAM_EXECUTABLE:
            return "Call clBuildProgram first, and check that it succeeds.";
        case CL_INVALID_WORK_GROUP_SIZE:
        case CL_INVALID_WORK_ITEM_SIZE:
            return "The global size counts work-items, not work-groups: round it up to a multiple "
                   "of a local size that the device allows, such as 256.";
        case CL_INVALID_GLOBAL_WORK_SIZE:
            return "If there is nothing to do, skip the launch. If the global size comes from a "
                   "division, round it up.";
        case CL_INVALID_HOST_PTR:
            return "A host pointer and the flag CL_MEM_COPY_HOST_PTR go together.";
        case CL_INVALID_MEM_OBJECT:
        case CL_INVALID_ARG_VALUE:
            return "Pass the cl_mem that clCreateBuffer gave; clSetKernelArg takes its address.";
        case CL_INVALID_CONTEXT:
        case CL_INVALID_COMMAND_QUEUE:
        case CL_INVALID_PROGRAM:
        case CL_INVALID_KERNEL:
            return "Check that the object was made, and that all belong to one context.";
        case CL_OUT_OF_RESOURCES:
            return "On a GPU this often means that an earlier kernel strayed from its buffers.";
        default:
            return "Check its arguments, and that sizes are in bytes.";
    }
}

}  // namespace

cl_int checked(const char* function, cl_int status, const std::string& detail) {
    if (status != CL_SUCCESS) {
        reportError(function == std::string("clEnqueueNDRangeKernel") ? sim::Kind::kInvalidLaunch
                                                                      : sim::Kind::kApiMisuse,
                    sim::concat(function, " fails with ", errorName(status), ".",
                                detail.empty() ? "" : " ", detail),
                    adviceFor(status));
    }
    return status;
}

cl_int checkAlive(const char* function, std::initializer_list<const void*> handles) {
    const Locked state;
    for (const void* handle : handles) {
        const Object* object = state->objects.find(handle);
        if (object != nullptr && object->references == 0) {
            reportError(
                sim::Kind::kApiMisuse,
                sim::concat(function, " is given the ", object->type->noun, " from ",
                            object->madeAt.userLine().brief(), ", which is already released."),
                "Release each object once, after its last use.");
            return object->type->invalid;
        }
    }
    return CL_SUCCESS;
}

cl_int checkAlive(const char* function, cl_uint count, const cl_event* events) {
    cl_int status = CL_SUCCESS;
    for (cl_uint i = 0; events != nullptr && i < count && status == CL_SUCCESS; ++i) {
        status = checkAlive(function, {events[i]});
    }
    return status;
}

}  // namespace opencl::watch
