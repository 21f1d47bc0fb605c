#include "support/toy_course.h"

#include <cstdlib>

#include "support/paths.h"

namespace test {

namespace fs = std::filesystem;

std::string ToyCourse::submission(int answer) {
    return "#include \"toy.h\"\nint answer() { return " + std::to_string(answer) + "; }\n";
}

// The space and the quote in the checkout's name are part of every test.
ToyCourse::ToyCourse() : root_(scratch_.path() / "student01's course") {
    for (const char* part : {"Makefile", ".ci", "mk", "common/setup", "common/course"}) {
        fs::create_directories(path(part).parent_path());
        fs::copy(repositoryRoot() / part, path(part), fs::copy_options::recursive);
    }
    for (const char* unneeded : {"mk/sim.mk", "mk/opencl.mk", "mk/sim_tests.mk", "mk/stress.mk",
                                 "mk/grade.mk", "mk/bench.mk"}) {
        write(unneeded, "");
    }
    // nvcc may need the compiler that was fetched for it.
    if (fs::exists(repositoryRoot() / ".tools/gxx")) {
        fs::create_directory(path(".tools"));
        fs::create_directory_symlink(repositoryRoot() / ".tools/gxx", path(".tools/gxx"));
    }

    write("common/runtime/submission.cpp", "const char* path() { return SUBMISSION_PATH; }\n");
    write("labs/lab7_toy/toy.h", "int answer();\n");
    write("labs/lab7_toy/main.cpp", R"(#include <cstdio>
#include "toy.h"
const char* path();
int main() { std::printf("%s %d", path(), answer()); }
)");
    write(kStudent, submission(0));
    write(kReference, submission(1));

    const char* programs = std::getenv("PATH");
    environment = {
        {"PATH", (scratch_.path() / "bin:").string() + (programs != nullptr ? programs : "")},
        // No test reaches the network: pip looks only in a folder with no packages.
        {"PIP_NO_INDEX", "1"},
        {"PIP_FIND_LINKS", scratch_.path()},
    };
    fakeProgram("apt-get", "exit 100");
    fakeProgram("nvidia-smi", "exit 9");
}

fs::path ToyCourse::write(const std::string& name, const std::string& text) const {
    return scratch_.write(path(name), text);
}

void ToyCourse::fakeProgram(const std::string& name, const std::string& script) const {
    fs::permissions(scratch_.write("bin/" + name, "#!/bin/sh\n" + script + "\n"),
                    fs::perms::owner_all);
}

Outcome ToyCourse::run(const std::vector<std::string>& command) const {
    return test::run(command, {root_, environment});
}

Outcome ToyCourse::make(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), "make");
    return run(arguments);
}

}  // namespace test
