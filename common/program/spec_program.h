// The ./labN of any lab that has a spec: it takes the sizes, times the launch function on seeded
// inputs, and checks it against gold. A lab's main.cpp may derive from it to print more.
#pragma once

#include "grader/describe/problem.h"
#include "runtime/lab_program.h"

namespace course {

class SpecProgram : public LabProgram {
public:
    // Without arguments it runs at these sizes.
    explicit SpecProgram(spec::Sizes byDefault, std::vector<Option> options = {})
        : sizes_(std::move(byDefault)), options_(std::move(options)) {}

    void readArguments(const Arguments& arguments) override;
    bool run() override;

    // Returns the exit status, for main to return. An empty usage is made from the spec.
    int main(int argc, char** argv, std::string usage = "");

protected:
    struct Outcome {
        spec::Values values;
        std::vector<Comparison> comparisons;  // one for each output
        double copyInMs = 0;                  // with the allocation
        double kernelMs = 0;
        double copyOutMs = 0;
    };

    [[nodiscard]] const spec::Sizes& sizes() const { return sizes_; }
    void setSizes(spec::Sizes sizes) { sizes_ = std::move(sizes); }

    // What is run at those sizes: by default, each launch function's first kind of case.
    [[nodiscard]] virtual std::vector<spec::Case> seededCases() const;

    // For a lab of scalar products of two inputs. It runs on fractions, and prints that outcome.
    // The rounding allowed in a long sum could hide a lost element, so it then runs on whole
    // numbers, where `sums`, as in "every sum", must be exact.
    bool checkScalarProducts(std::size_t vectors, std::size_t length, const char* sums,
                             void (*print)(const spec::Problem&, const Outcome&)) const;

    static Outcome call(const spec::Problem& problem);
    // Prints what is wrong, and returns whether all is right.
    static bool report(const spec::Problem& problem, const Outcome& outcome);

private:
    spec::Sizes sizes_;
    std::vector<Option> options_;
};

}  // namespace course
