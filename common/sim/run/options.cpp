#include "sim/run/options.h"

#include <getopt.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <stdexcept>

#include "sim/debug/settings.h"
#include "sim/report/channel.h"
#include "sim/report/text.h"
#include "sim/run/debugging.h"
#include "sim/run/installation.h"
#include "sim/timing/gpu/gpu.h"

namespace sim::run {
namespace {

using Action = Options::Action;

constexpr std::size_t kMostSeedDigits = 18;

struct OwnOption {
    const char* name;
    const char* value;  // as the help shows it: "", " FILE", or "[=N]" if it may be left out
    const char* help;
    void (*apply)(Options& options, const char* value);  // A value that is left out is null.
};

// A new option is one more row here, and an entry in the manual page.
const std::vector<OwnOption> kOwnOptions{
    {"json", " FILE", "writes the findings and counters to FILE",
     [](Options& options, const char* value) { options.jsonPath = value; }},
    {"sample", "[=SEED]", "runs only some blocks of large launches; the values are then wrong",
     [](Options& options, const char* value) {
         const std::string seed = value == nullptr ? "1" : value;
         if (seed.empty() || seed.size() > kMostSeedDigits ||
             seed.find_first_not_of("0123456789") != std::string::npos) {
             throw std::runtime_error(concat("--sample=", seed, " needs a whole number of at most ",
                                             kMostSeedDigits, " digits as its seed."));
         }
         options.environment[channel::kSampleVariable] = seed;
     }},
    {"gpu", " NAME", "predicts each launch's time on that GPU, such as h100",
     [](Options& options, const char* value) {
         timing::loadGpu(value, home() / "gpus");
         // The program may change its working directory.
         const bool isFile = timing::isPathOfGpuFile(value);
         options.environment[channel::kGpuVariable] =
             isFile ? std::filesystem::absolute(value).string() : value;
     }},
    {"devices", " N", "simulates N devices, from 1 to 8, which can be each other's peers",
     [](Options& options, const char* value) {
         if (value[0] < '1' || value[0] > '8' || value[1] != '\0') {
             throw std::runtime_error(
                 concat("--devices takes a number from 1 to 8, not ", value, "."));
         }
         options.environment["LAB_SIM_DEVICES"] = value;
     }},
    {"debug", "", "stops in kernels at your commands, and compiles with -G",
     [](Options& options, const char*) {
         options.isDebugging = true;
         options.compilerFlags.emplace_back("-G");
     }},
    {"command", " FILE", "gives the debugger its first commands; -x FILE is the same", takeScript},
    {"batch", "", "ends the debugger after those",
     [](Options& options, const char*) { options.environment[debug::kBatchVariable] = "1"; }},
    {"build", "", "runs the rest as a build whose programs suit the simulator and a GPU",
     [](Options& options, const char*) { options.action = Action::kBuild; }},
    {"help", "", "prints this text",
     [](Options& options, const char*) { options.action = Action::kHelp; }},
};

constexpr const char* kUsage =
    "Usage: simrun [OPTION...] a.cu b.cu c.cpp [NVCC_OPTION...] [-- ARGUMENT...]\n"
    "       simrun [OPTION...] PROGRAM [ARGUMENT...]\n"
    "       simrun --build COMMAND...";

// Applies the option at argv[optind] if it is simrun's own, and then steps past it.
bool takeOwnOption(int argc, char** argv, Options& options) {
    const std::string word = argv[optind];
    if (word == "-x" && optind + 1 < argc && !isLanguage(argv[optind + 1])) {
        takeScript(options, argv[optind + 1]);
        optind += 2;
        return true;
    }
    if (word.rfind("--", 0) != 0) {
        return false;
    }
    std::vector<option> table(kOwnOptions.size() + 1);
    std::transform(kOwnOptions.begin(), kOwnOptions.end(), table.begin(), [](const OwnOption& own) {
        const int optional = *own.value == '[' ? optional_argument : no_argument;
        return option{own.name, *own.value == ' ' ? required_argument : optional, nullptr, 0};
    });
    int index = 0;
    const int found = getopt_long(argc, argv, "+:", table.data(), &index);
    if (found == ':') {
        throw std::runtime_error(concat(word, " needs a value. See simrun --help."));
    }
    if (found == '?') {
        --optind;
        return false;
    }
    kOwnOptions[index].apply(options, optarg);
    return true;
}

}  // namespace

// The first word that is not simrun's own decides. If it is a source or an option, all up to `--`
// that is not simrun's own is nvcc's, so simrun need not know which of nvcc's options take a value.
// Any other word is a program, and the rest are its arguments.
Options parseOptions(int argc, char** argv) {
    Options options;
    while (optind < argc && options.action != Action::kHelp) {
        const std::string word = argv[optind];
        if (word == "--") {
            ++optind;
            break;
        }
        if (takeOwnOption(argc, argv, options)) {
            continue;
        }
        const bool isForNvcc =
            !options.compilerWords.empty() || word[0] == '-' || isCompilerInput(word);
        if (options.action == Action::kBuild || !isForNvcc) {
            break;
        }
        options.compilerWords.push_back(word);
        ++optind;
    }
    options.command.assign(argv + optind, argv + argc);
    if (options.action == Action::kHelp) {
        return options;
    }

    checkDebugOptions(options);
    const Words& words = options.compilerWords;
    if (words.empty()) {
        if (options.command.empty()) {
            throw std::runtime_error(kUsage);
        }
    } else if (options.action == Action::kBuild) {
        throw std::runtime_error(concat("--build runs a command, and takes no ", words[0],
                                        " before it. Try simrun --build make."));
    } else if (std::none_of(words.begin(), words.end(), isCompilerInput)) {
        throw std::runtime_error(concat(
            words[0], " is no option of simrun, and there is no source for nvcc.\n", kUsage));
    } else {
        options.action = Action::kCompileAndRun;
    }
    return options;
}

std::string helpText() {
    constexpr std::size_t kColumn = 22;
    std::string text = concat(kUsage, "\n\nRuns a CUDA program on the CPU, and checks it.\n\n");
    for (const OwnOption& own : kOwnOptions) {
        std::string name = concat("  --", own.name, own.value, " ");
        name.resize(std::max(name.size(), kColumn), ' ');
        text += concat(name, own.help, "\n");
    }
    return text;
}

bool isCompilerInput(const std::string& word) {
    constexpr std::array kEndings{".cu", ".cpp", ".cc", ".cxx", ".c", ".o", ".a"};
    const std::string ending = std::filesystem::path(word).extension();
    return word[0] != '-' && std::find(kEndings.begin(), kEndings.end(), ending) != kEndings.end();
}

}  // namespace sim::run
