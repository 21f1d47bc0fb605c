#include "opencl/watch/fewer.h"

#include "opencl/participants.h"
#include "opencl/watch/state.h"

namespace opencl::watch {

cl_program createForFewer(cl_context context, const std::string& source, cl_int* status) {
    // A name in brackets is the function, and not the macro.
    const std::string changed =
        "#define FIRST_ITEM_BIT_ ((size_t)" + std::to_string(kFirstItemBit) + R"cl()
#pragma clang diagnostic ignored "-Weverything"
#undef get_global_id
#undef get_global_offset
#undef get_group_id
#undef get_local_id
#define get_global_offset(axis) ((get_global_offset)(axis) & ~FIRST_ITEM_BIT_)
#define get_local_id(axis) ((get_global_offset)(0) & FIRST_ITEM_BIT_ ? 0 : (get_local_id)(axis))
#define get_group_id(axis) ((size_t)0)
#define get_global_id(axis) (get_local_id(axis) + get_global_offset(axis))
)cl" + source;
    const char* text = changed.c_str();
    return REAL(clCreateProgramWithSource)(context, 1, &text, nullptr, status);
}

void prepareForFewer(cl_program program, cl_uint count, const cl_device_id* devices,
                     const std::string& options) {
    auto* context = infoOf<cl_context>(clGetProgramInfo, program, CL_PROGRAM_CONTEXT);
    const std::string source = textOf(clGetProgramInfo, program, CL_PROGRAM_SOURCE);
    if (cl_program other = createForFewer(context, source, nullptr)) {
        REAL(clBuildProgram)(other, count, devices, options.c_str(), nullptr, nullptr);
        REAL(clReleaseProgram)(other);
    }
}

}  // namespace opencl::watch
