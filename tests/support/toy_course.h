// A checkout with the real make files and scripts, but one tiny lab, for tests that run make.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "support/process.h"
#include "support/scratch.h"

namespace test {

// Its ./lab7 prints the path of its submission and the number that the submission gives.
class ToyCourse {
public:
    static constexpr const char* kStudent = "labs/lab7_toy/toy.cu";
    static constexpr const char* kReference = "solutions/lab7_toy/toy.cu";

    // The text of a submission that gives this number.
    static std::string submission(int answer);

    ToyCourse();

    // Names are relative to the checkout.
    std::filesystem::path path(const std::string& name) const { return root_ / name; }
    std::filesystem::path write(const std::string& name, const std::string& text) const;
    std::string read(const std::string& name) const { return scratch_.read(path(name)); }
    bool has(const std::string& name) const { return std::filesystem::exists(path(name)); }

    // Puts a shell script first in the PATH of what runs in the checkout.
    void fakeProgram(const std::string& name, const std::string& script) const;

    Outcome run(const std::vector<std::string>& command) const;
    Outcome make(std::vector<std::string> arguments) const;

    std::map<std::string, std::string> environment;

private:
    ScratchDir scratch_;
    std::filesystem::path root_;
};

}  // namespace test
