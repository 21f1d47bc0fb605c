#include "hunt_spec.h"

#include <algorithm>

namespace spec::hunts {
namespace {

Buffer bufferOf(const Operand& operand, Role role) {
    return {operand.name, role, operand.scalar, [length = operand.length](const Sizes& sizes) {
                return Shape{1, static_cast<std::size_t>(length(sizes))};
            }};
}

Arrays generateInputs(const Kernel& kernel, const Sizes& sizes, Random& random) {
    Inputs inputs;
    for (const Operand& input : kernel.inputs) {
        inputs.push_back(tabulated(
            input.length(sizes), [&](int) { return static_cast<double>(random() % input.limit); }));
    }
    if (kernel.arrange != nullptr) {
        kernel.arrange(inputs, sizes);
    }
    Arrays arrays;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        arrays.push_back(arrayOf(kernel.inputs[i].scalar, inputs[i]));
    }
    return arrays;
}

}  // namespace

Spec specOf(const Kernel& kernel) {
    Spec hunt;
    hunt.number = kernel.number;
    hunt.title = "bug hunt";
    hunt.launchFunctions = {kernel.launchFunction};
    hunt.sizes = kernel.sizes;
    for (const Operand& input : kernel.inputs) {
        hunt.buffers.push_back(bufferOf(input, Role::kInput));
    }
    hunt.buffers.push_back(bufferOf(kernel.output, Role::kOutput));
    hunt.generate = [kernel](const Question& question, Random& random) {
        return generateInputs(kernel, question.sizes, random);
    };
    hunt.gold = [kernel](const Question& question) {
        Inputs inputs;
        for (std::size_t i = 0; i < kernel.inputs.size(); ++i) {
            inputs.push_back(valuesIn(question.inputs[i], kernel.inputs[i].scalar));
        }
        return kernel.gold(inputs, question.sizes);
    };
    hunt.tolerate = [allowed = kernel.allowedError](const Question&, Key& key) {
        std::fill(key.allowedErrors.begin(), key.allowedErrors.end(), allowed);
    };
    // These kernels do tens of operations for each value, on a CPU too.
    hunt.passes = hunt.serialPasses = 8;
    hunt.parts = {{"fix", "The fix", casesOf(kernel.cases)}};
    return hunt;
}

}  // namespace spec::hunts
