// A program's source, changed so that fewer work-items take part. See opencl/participants.h.
#pragma once

#include <string>

#include "opencl/info.h"

namespace opencl::watch {

cl_program createForFewer(cl_context context, const std::string& source, cl_int* status);

// Builds that version of a program, and drops it. Nearly all the time of PoCL's first build in a
// process goes on reading its own library, so this second one is cheap, and a later process finds
// it in the cache.
void prepareForFewer(cl_program program, cl_uint count, const cl_device_id* devices,
                     const std::string& options);

}  // namespace opencl::watch
