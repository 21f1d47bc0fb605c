// OpenCL's calls that make, keep and release objects.
#include "opencl/watch/failures.h"
#include "opencl/watch/fewer.h"
#include "opencl/watch/state.h"

namespace opencl::watch {
namespace {

// `create` takes the place for a status, and returns the object.
template <typename Create>
auto made(const char* function, const ObjectType& type, const void* parent, cl_int* status,
          const Create& create) {
    cl_int result = checkAlive(function, {parent});
    const auto handle = result == CL_SUCCESS ? create(&result) : nullptr;
    if (checked(function, result) == CL_SUCCESS) {
        Locked()->objects.add(type, handle);
    }
    if (status != nullptr) {
        *status = result;
    }
    return handle;
}

// A released object is no mistake here: a query may give back a context or queue still in use.
cl_int retain(const ObjectType& type, void* handle) {
    if (const Locked state; Object* object = state->objects.find(handle)) {
        ++object->references;
        return CL_SUCCESS;
    }
    return passOn(type.retain, handle);
}

cl_int release(const ObjectType& type, void* handle) {
    if (const Locked state; Object* object = state->objects.find(handle)) {
        const cl_int status = checkAlive(type.release, {handle});
        object->references -= status == CL_SUCCESS ? 1 : 0;
        return status;
    }
    return passOn(type.release, handle);
}

}  // namespace

extern "C" {

using Notify = void(CL_CALLBACK*)(const char*, const void*, size_t, void*);

WATCHED cl_context clCreateContext(const cl_context_properties* properties, cl_uint count,
                                   const cl_device_id* devices, Notify notify, void* data,
                                   cl_int* status) {
    return made(__func__, kContext, nullptr, status, [&](cl_int* result) {
        return REAL(clCreateContext)(properties, count, devices, notify, data, result);
    });
}

WATCHED cl_context clCreateContextFromType(const cl_context_properties* properties,
                                           cl_device_type type, Notify notify, void* data,
                                           cl_int* status) {
    // A program may try for a GPU first, so a failure here is no finding.
    cl_context context = REAL(clCreateContextFromType)(properties, type, notify, data, status);
    if (context != nullptr) {
        Locked()->objects.add(kContext, context);
    }
    return context;
}

WATCHED cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                              cl_command_queue_properties properties,
                                              cl_int* status) {
    return made(__func__, kQueue, context, status, [&](cl_int* result) {
        return REAL(clCreateCommandQueue)(context, device, properties, result);
    });
}

WATCHED cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                            const cl_queue_properties* properties,
                                                            cl_int* status) {
    return made(__func__, kQueue, context, status, [&](cl_int* result) {
        return REAL(clCreateCommandQueueWithProperties)(context, device, properties, result);
    });
}

WATCHED cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* contents,
                              cl_int* status) {
    return made(__func__, kBuffer, context, status, [&](cl_int* result) {
        cl_mem guarded = Locked()->guards.makeBuffer(context, flags, size, contents);
        return guarded != nullptr ? guarded
                                  : REAL(clCreateBuffer)(context, flags, size, contents, result);
    });
}

WATCHED cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties* properties,
                                            cl_mem_flags flags, size_t size, void* contents,
                                            cl_int* status) {
    return made(__func__, kBuffer, context, status, [&](cl_int* result) {
        return REAL(clCreateBufferWithProperties)(context, properties, flags, size, contents,
                                                  result);
    });
}

WATCHED cl_mem clCreateSubBuffer(cl_mem whole, cl_mem_flags flags, cl_buffer_create_type type,
                                 const void* part, cl_int* status) {
    return made(__func__, kBuffer, whole, status, [&](cl_int* result) {
        return REAL(clCreateSubBuffer)(whole, flags, type, part, result);
    });
}

WATCHED cl_int clGetMemObjectInfo(cl_mem buffer, cl_mem_info name, size_t size, void* value,
                                  size_t* sizeOfValue) {
    const cl_int status = REAL(clGetMemObjectInfo)(buffer, name, size, value, sizeOfValue);
    const std::optional<std::size_t> asked = Locked()->guards.sizeOf(buffer);
    if (status == CL_SUCCESS && name == CL_MEM_SIZE && value != nullptr && asked) {
        *static_cast<size_t*>(value) = *asked;
    }
    return status;
}

WATCHED cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** texts,
                                             const size_t* lengths, cl_int* status) {
    const opencl::Participants participants = Locked()->participants;
    return made(__func__, kProgram, context, status, [&](cl_int* result) {
        if (participants < opencl::Participants::kFirstGroup || texts == nullptr) {
            return REAL(clCreateProgramWithSource)(context, count, texts, lengths, result);
        }
        std::string source;
        for (cl_uint i = 0; i < count; ++i) {
            source += lengths != nullptr && lengths[i] != 0 ? std::string(texts[i], lengths[i])
                                                            : texts[i];
        }
        return createForFewer(participants, context, source, result);
    });
}

WATCHED cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices,
                              const char* options, void(CL_CALLBACK* notify)(cl_program, void*),
                              void* data) {
    if (const cl_int status = checkAlive(__func__, {program}); status != CL_SUCCESS) {
        return status;
    }
    // So that clSetKernelArg can tell which arguments are buffers.
    const std::string all = std::string(options == nullptr ? "" : options) + " -cl-kernel-arg-info";
    const cl_int status = REAL(clBuildProgram)(program, count, devices, all.c_str(), notify, data);
    if (status == CL_BUILD_PROGRAM_FAILURE) {
        reportFailedBuild(program);
        return status;
    }
    if (status == CL_SUCCESS && Locked()->participants == opencl::Participants::kAllAndPrepare) {
        prepareForFewer(program, count, devices, all);
    }
    return checked(__func__, status);
}

WATCHED cl_kernel clCreateKernel(cl_program program, const char* name, cl_int* status) {
    return made(__func__, kKernel, program, status,
                [&](cl_int* result) { return REAL(clCreateKernel)(program, name, result); });
}

#define COUNT_REFERENCES(Name, Handle, type)        \
    WATCHED cl_int clRetain##Name(Handle handle) {  \
        return retain(type, handle);                \
    }                                               \
    WATCHED cl_int clRelease##Name(Handle handle) { \
        return release(type, handle);               \
    }

COUNT_REFERENCES(Context, cl_context, kContext)
COUNT_REFERENCES(CommandQueue, cl_command_queue, kQueue)
COUNT_REFERENCES(MemObject, cl_mem, kBuffer)
COUNT_REFERENCES(Program, cl_program, kProgram)
COUNT_REFERENCES(Kernel, cl_kernel, kKernel)
COUNT_REFERENCES(Event, cl_event, kEvent)

}  // extern "C"

}  // namespace opencl::watch
