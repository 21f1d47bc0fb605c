// The ./lab7 program: filters a seeded image of the given sizes, or each colour of a picture.
#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdio>
#include <filesystem>
#include <sstream>

#include "filters.h"
#include "io/whole_file.h"
#include "program/file_program.h"
#include "program/script.h"
#include "runtime/device.h"

namespace {

const course::Script kPictures = {"labs/lab7_convolution/harness/picture.py", "pillow"};

// As picture.py decodes it.
struct Picture {
    int height = 0;
    int width = 0;
    int channelCount = 0;
    bool isOpaque = true;
    std::string channels;
};

Picture decode(const std::string& file, const std::string& path) {
    const std::string decoded = runScript(kPictures, {"decode"}, file, "cannot read " + path);
    const std::size_t newline = decoded.find('\n');
    Picture picture;
    std::istringstream(decoded.substr(0, newline)) >> picture.height >> picture.width >>
        picture.channelCount >> picture.isOpaque;
    picture.channels = decoded.substr(newline + 1);
    return picture;
}

// "PNG" or "JPEG" by the name's ending, or else nothing.
std::string formatOf(const std::string& path) {
    std::string ending = std::filesystem::path(path).extension();
    std::transform(ending.begin(), ending.end(), ending.begin(),
                   [](unsigned char c) { return std::tolower(c); });
    if (ending == ".jpg" || ending == ".jpeg") {
        return "JPEG";
    }
    return ending == ".png" ? "PNG" : "";
}

class ConvolutionProgram : public course::FileProgram {
    using FileProgram::FileProgram;

    Files nameFiles(const std::vector<std::string>& operands) override {
        if (operands.size() < 2 || operands.size() > 3) {
            throw course::UsageError(operands.size() < 2 ? "Name a filter after the picture."
                                                         : "Too many arguments.");
        }
        Files files{{operands[0]}};
        filterName_ = operands[1];
        if (lab7::isFilterFile(filterName_)) {
            if (!formatOf(filterName_).empty()) {
                throw course::UsageError("Name a filter between the picture and the output.");
            }
            files.inputs.push_back(filterName_);
        } else {
            filter_ = lab7::namedFilter(filterName_);
        }
        if (operands.size() == 3) {
            files.output = operands[2];
            format_ = formatOf(operands[2]);
            if (format_.empty()) {
                throw course::UsageError("The output's name, " + operands[2] +
                                         ", must end in .png or .jpg.");
            }
        }
        return files;
    }

    bool runOnFiles(const Files& files) override {
        if (files.inputs.size() == 2) {
            filter_ = lab7::readFilter(files.inputs[1]);
        }
        original_ = course::readFile(files.inputs[0]);
        const Picture picture = decode(original_, files.inputs[0]);
        if (!picture.isOpaque && format_ == "JPEG") {
            throw course::FileError(files.inputs[0] + " has transparent pixels, which a JPEG " +
                                    "would lose. Let the output's name end in .png.");
        }
        std::printf("Picture: %d x %d, %s, from %s\n", picture.height, picture.width,
                    picture.channelCount == 1 ? "grey" : "in colour", files.inputs[0].c_str());
        std::printf("Filter:  %s, of radius %d\n", filterName_.c_str(), filter_.radius);
        if (course::onSimulator() && picture.channels.size() * filter_.weights.size() > 2e8) {
            std::puts("On the simulator, a picture of this size can take minutes.");
        }
        for (int channel = 0; channel < picture.channelCount; ++channel) {
            if (!filterChannel(picture, channel)) {
                return false;
            }
        }
        return true;
    }

    bool filterChannel(const Picture& picture, int channel) {
        std::vector<float> image(std::size_t(picture.height) * picture.width);
        for (std::size_t i = 0; i < image.size(); ++i) {
            image[i] = static_cast<unsigned char>(picture.channels[channel * image.size() + i]);
        }
        const auto sums =
            solve({{picture.height, picture.width, filter_.radius}, spec::Data::kReal},
                  {std::move(image), filter_.weights});
        if (!sums) {
            return false;
        }
        const double zero = filter_.levelOfZero();
        for (const double sum : *sums) {
            filtered_ += static_cast<char>(std::lround(std::clamp(zero + sum, 0.0, 255.0)));
        }
        return true;
    }

    std::string contentsOf(const std::string& output) override {
        return runScript(kPictures, {"encode", format_, std::to_string(filtered_.size())},
                         filtered_ + original_, "cannot write " + output);
    }

    std::string filterName_;
    lab7::Filter filter_;
    std::string format_;
    std::string original_;  // the picture's file
    std::string filtered_;  // its channels afterwards
};

}  // namespace

int main(int argc, char** argv) {
    return ConvolutionProgram({100, 150, 2})
        .main(
            argc, argv,
            "Usage: ./lab7 [height width radius]             filter a seeded image (100 150 2)\n"
            "       ./lab7 [--force] picture filter [output]\n"
            "  picture  a PNG or JPEG file\n"
            "  filter   blur, box or motion, with a radius from 1 to 7 as in blur:5 (default 3);\n"
            "           sharpen, edges, sobel, emboss or identity; or a matrix file such as f.txt\n"
            "  output   where to write the result; its name ends in .png or .jpg\n"
            "  --force  replace an output file that holds something else");
}
