// How a lab describes a mistake, so that the grader can prove it from a submission's values.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "grader/describe/cases.h"
#include "grader/describe/elements.h"

namespace spec {

// One case as the submission answered it. The outputs' values lie one after another.
struct Attempt {
    const Case& of;
    const Sizes& sizes;
    const Arrays& inputs;
    const Values& gold;
    const Values& allowedErrors;
    const Values& actual;
    const std::vector<bool>& isUnwritten;
    // Of the kernel that loaded the most. Both are 1 where no launch was seen.
    std::size_t blocks = 1;
    std::size_t blockSize = 1;

    // Whether the submission gave these values, within the allowed error and this share of each.
    // A NaN matches a NaN.
    [[nodiscard]] bool gives(const std::vector<double>& values, double share = 0) const;
};

// It is named only if it fits every failing case, and no mistake of another id does. Several
// entries share an id when they are forms of one mistake, as with tiles of 16 and of 32.
struct Mistake {
    std::string id;
    std::string cause;  // "{threads}" stands for the threads of the smallest failing case's launch
    // Computes gold with the mistake made, and compares.
    std::function<bool(const Attempt&)> fits;
    // For a mistake that at other sizes goes out of bounds or reads what nobody wrote, so that its
    // values prove nothing there. It must then fit all the plain cases of these sizes instead, and
    // two of them must fail.
    bool (*showsAt)(const Sizes&) = nullptr;
    // For one with showsAt whose proof allows for its own stray accesses and races, as a proof from
    // which outputs are written can. Those cases then count as evidence too.
    bool allowsForStrayAccesses = false;
};

// What a sum of products is told when its variable is an int.
Mistake sumInAnInt(std::function<bool(const Attempt&)> fits);

}  // namespace spec
