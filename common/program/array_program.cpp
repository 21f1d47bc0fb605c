#include "program/array_program.h"

#include <cstdio>
#include <cstring>

#include "io/whole_file.h"
#include "program/script.h"

namespace course {
namespace {

const Script kNpyScript = {"common/course/npy_file.py", "numpy"};

std::vector<unsigned> readNpy(const std::string& path) {
    const std::string bytes =
        runScript(kNpyScript, {"read", std::to_string(kMaxVectorElements)}, readFile(path), path);
    std::vector<unsigned> values(bytes.size() / sizeof(unsigned));
    std::memcpy(values.data(), bytes.data(), values.size() * sizeof(unsigned));
    return values;
}

// "out: 3 4 8 9 14 ... 52"
void printEnds(const char* name, const std::vector<unsigned>& values) {
    constexpr std::size_t kShown = 8;
    std::printf("%-4s", name);
    for (std::size_t i = 0; i + 1 < values.size() && i < kShown; ++i) {
        std::printf(" %u", values[i]);
    }
    std::printf("%s %u\n", values.size() > kShown + 1 ? " ..." : "", values.back());
}

}  // namespace

int ArrayProgram::mainFor(const std::string& verb, int argc, char** argv) {
    const std::string name = "./lab" + std::to_string(spec::onlySpec().number);
    return main(argc, argv,
                "Usage: " + name + " [n]                         " + verb +
                    " n seeded numbers (default " + std::to_string(sizes()[0]) + ")\n       " +
                    name + " [--force] in.npy [out.npy]  " + verb +
                    " an array that numpy.save wrote\n"
                    "  --force  replace an out.npy that holds something else");
}

FileProgram::Files ArrayProgram::nameFiles(const std::vector<std::string>& operands) {
    return inputAndOutput(operands);
}

bool ArrayProgram::runOnFiles(const Files& files) {
    const std::vector<unsigned> input = readNpy(files.inputs[0]);
    std::printf("Sizes: n = %zu, from %s\n", input.size(), files.inputs[0].c_str());
    printEnds("in:", input);
    const std::optional<spec::Values> values = solve({{static_cast<int>(input.size())}}, {input});
    if (values) {
        result_.assign(values->begin(), values->end());
        printEnds("out:", result_);
    }
    return values.has_value();
}

std::string ArrayProgram::contentsOf(const std::string& output) {
    const std::string bytes(reinterpret_cast<const char*>(result_.data()),
                            result_.size() * sizeof(unsigned));
    return runScript(kNpyScript, {"write"}, bytes, output);
}

}  // namespace course
