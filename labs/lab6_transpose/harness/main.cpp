// The ./lab6 program: transposes a seeded matrix of the given sizes, or the one in a file.
#include <cstdio>

#include "io/matrix_file.h"
#include "io/matrix_text.h"
#include "program/file_program.h"

namespace {

class TransposeProgram : public course::FileProgram {
    using FileProgram::FileProgram;

    Files nameFiles(const std::vector<std::string>& operands) override {
        return inputAndOutput(operands);
    }

    bool runOnFiles(const Files& files) override {
        auto [in, reading] = course::readMatrix(files.inputs[0]);
        std::printf("in:  %d x %d, from %s%s\n", in.height, in.width, files.inputs[0].c_str(),
                    reading.empty() ? "" : (" (" + reading + ")").c_str());
        std::printf("out: %d x %d\n", in.width, in.height);
        const auto values = solve({{in.height, in.width}}, {std::move(in.elements)});
        if (values) {
            out_ = {in.width, in.height, {values->begin(), values->end()}};
        }
        return values.has_value();
    }

    std::string contentsOf(const std::string& /*output*/) override {
        return course::formatMatrix(out_);
    }

    course::HostMatrix out_;
};

}  // namespace

int main(int argc, char** argv) {
    return TransposeProgram({300, 500})
        .main(argc, argv,
              "Usage: ./lab6 [height width]               transpose a seeded matrix (300 x 500)\n"
              "       ./lab6 [--force] in.txt [out.txt]   transpose the matrix in a file\n"
              "  --force  replace an output file that holds something else");
}
