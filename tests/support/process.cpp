#include "support/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "support/scratch.h"

namespace test {
namespace {

// env(1) changes the directory and the environment, and then finds the program.
std::vector<std::string> throughEnv(const std::vector<std::string>& command,
                                    const RunOptions& options) {
    std::vector<std::string> words = {"env"};
    if (!options.directory.empty()) {
        words.push_back("--chdir=" + options.directory.string());
    }
    for (const auto& [name, value] : options.environment) {
        words.push_back(name);
        words.back().append("=").append(value);
    }
    // By way of nice(1), since env would take a program's path with `=` in it for a variable.
    words.insert(words.end(), {"nice", "-n0"});
    words.insert(words.end(), command.begin(), command.end());
    return words;
}

}  // namespace

Outcome run(const std::vector<std::string>& command, const RunOptions& options) {
    std::vector<std::string> words = throughEnv(command, options);
    std::vector<char*> argv;
    argv.reserve(words.size() + 1);
    for (std::string& word : words) {
        argv.push_back(word.data());
    }
    argv.push_back(nullptr);

    // Files, unlike pipes, never fill up and stall the program.
    const ScratchDir capture;
    const auto out = capture.write("out", "");
    const auto err = capture.write("err", "");
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, out.c_str(), O_WRONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, err.c_str(), O_WRONLY, 0);
    pid_t child = 0;
    const int error = posix_spawnp(&child, argv[0], &files, nullptr, argv.data(), environ);
    posix_spawn_file_actions_destroy(&files);

    int status = 0;
    if (error != 0 || waitpid(child, &status, 0) != child) {
        throw std::system_error(error != 0 ? error : errno, std::generic_category(),
                                "cannot run " + command.at(0));
    }
    constexpr int kSignalBase = 128;
    return {WIFEXITED(status) ? WEXITSTATUS(status) : kSignalBase + WTERMSIG(status),
            capture.read("out"), capture.read("err")};
}

}  // namespace test
