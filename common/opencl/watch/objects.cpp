#include "opencl/watch/objects.h"

#include <algorithm>
#include <iterator>

#include "opencl/watch/state.h"
#include "sim/report/text.h"

namespace opencl::watch {
namespace {

// Keeping objects for the next call is fair. Leaving more with every call is not.
void reportLeak(const Object& object, bool isGrowing) {
    Locked()->reporter.report(
        {sim::Kind::kLeak, isGrowing ? sim::Severity::kError : sim::Severity::kWarning,
         object.madeAt.userLine(),
         sim::concat("The ", object.type->noun, " made here is never released",
                     isGrowing ? ", and every call leaves more behind." : "."),
         sim::concat("Call ", object.type->release, " on it before the function returns",
                     isGrowing ? "." : ", unless later calls use it again.")});
}

}  // namespace

cl_int passOn(const char* function, void* handle) {
    return reinterpret_cast<cl_int (*)(void*)>(dlsym(RTLD_NEXT, function))(handle);
}

void Objects::add(const ObjectType& type, void* handle) {
    objects_.push_back({&type, handle, sim::CallStack::here()});
}

Object* Objects::find(const void* handle) {
    const auto found = std::find_if(objects_.begin(), objects_.end(),
                                    [handle](const Object& each) { return each.handle == handle; });
    return found == objects_.end() ? nullptr : &*found;
}

std::vector<Object> Objects::ofType(const ObjectType& type) const {
    std::vector<Object> chosen;
    std::copy_if(objects_.begin(), objects_.end(), std::back_inserter(chosen),
                 [&type](const Object& each) { return each.type == &type; });
    return chosen;
}

std::vector<void*> Objects::settle() {
    const auto isReleased = [](const Object& each) { return each.references == 0; };
    std::vector<void*> freed;
    for (auto object = objects_.rbegin(); object != objects_.rend(); ++object) {
        if (isReleased(*object)) {
            passOn(object->type->release, object->handle);
            freed.push_back(object->handle);
        }
    }
    objects_.erase(std::remove_if(objects_.begin(), objects_.end(), isReleased), objects_.end());

    // What is kept may fairly grow once more after the first call, for a larger size.
    constexpr int kCallsToBeSure = 3;
    callsThatLeftMore_ = objects_.size() > leftBefore_ ? callsThatLeftMore_ + 1 : 0;
    for (std::size_t i = leftBefore_; i < objects_.size(); ++i) {
        reportLeak(objects_[i], callsThatLeftMore_ >= kCallsToBeSure);
    }
    leftBefore_ = objects_.size();
    return freed;
}

}  // namespace opencl::watch
