// Matrix Market files, which SciPy reads. All here throws a FileError that names the cause.
#pragma once

#include <string>
#include <vector>

namespace lab11 {

// A matrix in compressed sparse rows, with both triangles if its file had only one.
struct MatrixFile {
    int height = 0;
    int width = 0;
    std::vector<int> rowStarts;
    std::vector<int> columns;
    std::vector<float> values;
    std::string kind;  // as the file's first line gives it, such as "pattern symmetric"
};

MatrixFile readMatrixMarket(const std::string& path);

// A file of one column, or of one row, that must have this many elements.
std::vector<float> readVector(const std::string& path, int length);

// One dense column, with digits enough to read each float back exactly.
std::string vectorText(const std::vector<double>& values);

}  // namespace lab11
