// The short form in which the personal hunts' kernels are described to the grader. Their numbers
// start at 101, where no lab's can, and they are linked into a grader of their own.
#pragma once

#include "grader/describe/spec.h"

namespace spec::hunts {

using Inputs = std::vector<Values>;

struct Operand {
    std::string name;
    Scalar scalar;
    int (*length)(const Sizes&);  // in scalars
    unsigned limit = 0;           // An input holds random whole numbers below this.
};

struct Kernel {
    int number;  // as in kernels.ini
    std::string launchFunction;
    std::vector<Size> sizes;
    std::vector<Sizes> cases;
    std::vector<Operand> inputs;
    Operand output;
    Values (*gold)(const Inputs&, const Sizes&);
    double allowedError = 0;
    void (*arrange)(Inputs&, const Sizes&) = nullptr;  // for inputs that are not simply random
};

Spec specOf(const Kernel& kernel);

// Element i is valueAt(i).
template <typename Function>
Values tabulated(std::size_t count, Function valueAt) {
    Values values(count);
    for (std::size_t i = 0; i < count; ++i) {
        values[i] = valueAt(static_cast<int>(i));
    }
    return values;
}

}  // namespace spec::hunts
