// Advice on speed, ranked by the time that following it would save.
//
// A saving comes from a what-if: the kernel's time with one cost of one line taken away. With a GPU
// named, the timing model works those out. Without one, rough_costs.h does, from the counters
// alone. Say a kernel takes 80 us, and would take 30 if line 7's loads were coalesced and 78 if
// line 9 had no bank conflicts. Line 7 then gets advice, with a saving of 0.625, and line 9 gets
// none.
//
// A large saving is not enough: the remedy must also fit the code. advice_text.cpp decides that.
#pragma once

#include <string>
#include <vector>

#include "sim/report/profile.h"

namespace sim {

struct KernelAdvice {
    std::string kernel;
    Profile::Advice advice;
};

// For a whole program. A kernel that takes little of its time gets none.
std::vector<KernelAdvice> rankAdvice(const std::vector<const Profile*>& kernels);

// What is wrong and what to try, or nothing if no remedy fits.
std::string adviceText(const Profile& kernel, const Prediction::WhatIf& whatIf);

}  // namespace sim
