#include "grader/run/submission.h"

#include <fmt/format.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "grader/run/child.h"
#include "grader/run/compiler_output.h"

namespace grader {
namespace {

constexpr std::uintmax_t kMaxSourceBytes = 1U << 20;
constexpr double kCompileSeconds = 300;
constexpr std::size_t kMaxCompileErrors = 20;

// Two graders may build one file at once. Then the first to finish has its build kept.
template <typename Compile>
Child buildOnce(const std::filesystem::path& kept, const std::filesystem::path& folder,
                const Compile& compile) {
    namespace fs = std::filesystem;
    Child compiler;
    if (exists(kept)) {
        fs::copy(kept, folder, fs::copy_options::recursive);
        std::getline(std::ifstream(kept / "said"), compiler.output, '\0');
        return compiler;
    }
    compiler = compile("");
    if (compiler.status == 0) {
        const fs::path fresh = kept.parent_path() / folder.filename();
        fs::copy(folder, fresh, fs::copy_options::recursive);
        std::ofstream(fresh / "said") << compiler.output;
        std::error_code ignored;
        fs::rename(fresh, kept, ignored);
    }
    return compiler;
}

}  // namespace

Submission::Submission(const Spec& lab, std::string path, const std::filesystem::path& tools,
                       const Sandbox* sandbox, bool allowsLibraries,
                       const std::filesystem::path& builds, const std::string& moreFlags)
    : path_(std::move(path)) {
    std::ifstream file(path_, std::ios::binary);
    if (!file || !std::filesystem::is_regular_file(path_)) {
        throw Refusal(fmt::format("{} is not a file that can be read.", path_));
    }
    if (std::filesystem::file_size(path_) > kMaxSourceBytes) {
        compileErrors_.push_back(
            {"compile-error", "The file is over 1 MB, so it is not compiled."});
        return;
    }
    text_.assign(std::istreambuf_iterator<char>(file), {});
    if (text_.rfind("\xff\xfe", 0) == 0 || text_.rfind("\xfe\xff", 0) == 0) {
        compileErrors_.push_back({"compile-error", "The file is in UTF-16. Save it as UTF-8."});
        return;
    }
    const std::filesystem::path scratch = sandbox != nullptr ? sandbox->scratch : tools;
    std::string folder = scratch / "submission.XXXXXX";
    if (mkdtemp(folder.data()) == nullptr) {
        throw Refusal(fmt::format("Could not make a folder in {}.", scratch.string()));
    }
    folder_ = folder;

    std::map<std::string, std::string> environment{{"LC_ALL", "C"}};
    if (!moreFlags.empty()) {
        environment["NVCC_APPEND_FLAGS"] = moreFlags;
    }
    const auto compile = [&](const std::string& linkFlags) {
        return runConfined(
            sandbox, {true, {}, {folder_}},
            {{"sh", tools / fmt::format("lab{}.sh", lab.number), path_, folder_, linkFlags},
             environment,
             {},
             kCompileSeconds});
    };
    const std::size_t key =
        std::hash<std::string>()(fmt::format("{} {} {}", lab.number, path_, text_));
    Child compiler = builds.empty()
                         ? compile("")
                         : buildOnce(builds / fmt::format("build{}", key), folder_, compile);
    library_ = compiler.status == 0 ? std::nullopt : libraryIn(compiler.output, *this);
    if (library_ && !allowsLibraries) {
        compileErrors_.push_back(
            {"library",
             fmt::format("The file hands work to {}, and the lab is to write that kernel yourself, "
                         "so no case is run. Take the library's calls out.",
                         library_->name),
             library_->line});
        return;
    }
    if (library_) {
        compiler = compile(library_->linkName);
        if (compiler.output.find("cannot find -l") != std::string::npos ||
            compiler.output.find("fatal error: " + library_->linkName) != std::string::npos) {
            std::filesystem::remove_all(folder_);
            throw Refusal(
                fmt::format("The file uses {}, which the rubric allows and this CUDA "
                            "toolkit lacks. Install it, and grade again.",
                            library_->name));
        }
    }
    readErrors(lab, compiler);
    std::ifstream forGpu(folder_ / "gpu_errors");
    for (std::string line; compileErrors_.empty() && std::getline(forGpu, line);) {
        if (const std::size_t at = line.find("error");
            gpuErrors_.empty() && at != std::string::npos) {
            gpuErrors_ = line.substr(at);
        }
    }
    if (forGpu.is_open() && compileErrors_.empty() && gpuErrors_.empty()) {
        gpuErrors_ = "nothing more.";
    }
}

Submission::~Submission() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
}

void Submission::readErrors(const Spec& lab, const Child& compiler) {
    compilerOutput_ = withoutNoise(compiler.output);
    compileErrors_ = errorsIn(compiler.output, *this, lab);
    const auto says = [&](const char* words) {
        return compiler.output.find(words) != std::string::npos;
    };
    if (compiler.status == 0) {
        compileErrors_.clear();
    } else if (compiler.timedOut) {
        compileErrors_.push_back({"compile-error", "The compiler does not finish with this file."});
    } else if (!compiler.passedLimit.empty()) {
        compileErrors_.push_back(
            {"compile-error", fmt::format("The compiler passes the limit of {} with this file.",
                                          compiler.passedLimit)});
    } else if (says("ptxas")) {
        compileErrors_.push_back({"compile-error", compilerOutput_});
    } else if (compileErrors_.empty() || says("No space left")) {
        std::filesystem::remove_all(folder_);
        throw Refusal("The build failed, and not for an error in the file:\n" + compiler.output);
    }
    compileErrors_.resize(std::min(compileErrors_.size(), kMaxCompileErrors));
}

int Submission::lineWith(const std::string& code) const {
    std::istringstream lines(text_);
    int number = 1;
    for (std::string content; std::getline(lines, content); ++number) {
        if (!code.empty() && content.find(code) < content.find("//")) {
            return number;
        }
    }
    return 0;
}

std::string Submission::line(int number) const {
    std::istringstream lines(text_);
    std::string content;
    for (int i = 0; i < number; ++i) {
        if (!std::getline(lines, content)) {
            return "";
        }
    }
    content.erase(0, content.find_first_not_of(" \t"));
    content.erase(content.find_last_not_of(" \t\r") + 1);
    return content;
}

}  // namespace grader
