// The ./labN of a lab whose one input and one output are arrays of unsigned. It takes a size, or
// NumPy's .npy files: `./labN in.npy [out.npy]`.
#pragma once

#include "program/file_program.h"

namespace course {

class ArrayProgram : public FileProgram {
public:
    explicit ArrayProgram(int byDefault) : FileProgram({byDefault}) {}

    // Returns the exit status, for main to return. `verb` is what the lab does, as in "sort".
    int mainFor(const std::string& verb, int argc, char** argv);

private:
    Files nameFiles(const std::vector<std::string>& operands) override;
    bool runOnFiles(const Files& files) override;
    std::string contentsOf(const std::string& output) override;

    std::vector<unsigned> result_;
};

}  // namespace course
