#include "opencl/watch/fewer.h"

#include "opencl/watch/state.h"

namespace opencl::watch {

cl_program createForFewer(Participants participants, cl_context context, const std::string& source,
                          cl_int* status) {
    std::string changed =
        "#undef get_global_id\n#undef get_group_id\n"
        "#define get_group_id(axis) ((size_t)0)\n"
        "#define get_global_id(axis) (get_local_id(axis) + get_global_offset(axis))\n";
    if (participants == Participants::kFirstItem) {
        changed += "#undef get_local_id\n#define get_local_id(axis) ((size_t)0)\n";
    }
    changed += source;
    const char* text = changed.c_str();
    return REAL(clCreateProgramWithSource)(context, 1, &text, nullptr, status);
}

void prepareForFewer(cl_program program, cl_uint count, const cl_device_id* devices,
                     const std::string& options) {
    auto* context = infoOf<cl_context>(clGetProgramInfo, program, CL_PROGRAM_CONTEXT);
    const std::string source = textOf(clGetProgramInfo, program, CL_PROGRAM_SOURCE);
    for (const Participants participants : {Participants::kFirstGroup, Participants::kFirstItem}) {
        if (cl_program other = createForFewer(participants, context, source, nullptr)) {
            REAL(clBuildProgram)(other, count, devices, options.c_str(), nullptr, nullptr);
            REAL(clReleaseProgram)(other);
        }
    }
}

}  // namespace opencl::watch
