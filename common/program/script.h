// Lets a ./labN use a Python library, such as one for a file format.
#pragma once

#include <string>
#include <vector>

namespace course {

struct Script {
    std::string path;     // from the checkout's root, which is also where it runs
    std::string package;  // the section of packages.ini that it imports from
};

// Gives `input` to the script as its standard input, and returns its standard output. The package
// is fetched on first use, so that building the lab needs no network. If the script fails, this
// throws a FileError of `subject`, a colon, and what the script said on its standard error.
std::string runScript(const Script& script, const std::vector<std::string>& arguments,
                      const std::string& input, const std::string& subject);

}  // namespace course
