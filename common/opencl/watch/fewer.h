// A program's source, changed so that fewer work-items take part. See opencl/participants.h.
#pragma once

#include <string>

#include "opencl/info.h"
#include "opencl/participants.h"

namespace opencl::watch {

cl_program createForFewer(Participants participants, cl_context context, const std::string& source,
                          cl_int* status);

// Builds both versions of a program, and drops them. Nearly all the time of PoCL's first build in a
// process goes on reading its own library, so these are cheap, and a later process finds them in
// the cache.
void prepareForFewer(cl_program program, cl_uint count, const cl_device_id* devices,
                     const std::string& options);

}  // namespace opencl::watch
