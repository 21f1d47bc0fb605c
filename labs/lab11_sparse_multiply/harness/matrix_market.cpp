#include "matrix_market.h"

#include <cfloat>
#include <iomanip>
#include <sstream>

#include "io/whole_file.h"
#include "program/script.h"

namespace lab11 {
namespace {

template <typename T>
std::vector<T> readArray(std::istream& in, std::size_t count) {
    std::vector<T> array(count);
    in.read(reinterpret_cast<char*>(array.data()), static_cast<std::streamsize>(count * sizeof(T)));
    return array;
}

}  // namespace

MatrixFile readMatrixMarket(const std::string& path) {
    const course::Script reader{"labs/lab11_sparse_multiply/harness/read_matrix_market.py",
                                "scipy"};
    std::istringstream in(course::runScript(reader, {}, course::readFile(path), path));
    MatrixFile matrix;
    std::size_t nonzeros = 0;
    in >> matrix.height >> matrix.width >> nonzeros >> std::ws;
    std::getline(in, matrix.kind);
    matrix.rowStarts = readArray<int>(in, matrix.height + 1);
    matrix.columns = readArray<int>(in, nonzeros);
    matrix.values = readArray<float>(in, nonzeros);
    if (!in) {
        throw course::FileError(path + ": " + reader.path + " gave only a part of the matrix.");
    }
    return matrix;
}

std::vector<float> readVector(const std::string& path, int length) {
    const MatrixFile file = readMatrixMarket(path);
    const bool isColumn = file.height == length && file.width == 1;
    if (!isColumn && !(file.height == 1 && file.width == length)) {
        throw course::FileError(path + " is " + std::to_string(file.height) + " x " +
                                std::to_string(file.width) + ", but x must be " +
                                std::to_string(length) +
                                " x 1: an element for each column of the matrix.");
    }
    std::vector<float> x(length);
    for (int row = 0; row < file.height; ++row) {
        for (int i = file.rowStarts[row]; i < file.rowStarts[row + 1]; ++i) {
            x[isColumn ? row : file.columns[i]] = file.values[i];
        }
    }
    return x;
}

std::string vectorText(const std::vector<double>& values) {
    std::ostringstream text;
    text << "%%MatrixMarket matrix array real general\n"
         << values.size() << " 1\n"
         << std::setprecision(FLT_DECIMAL_DIG);
    for (const double value : values) {
        text << value << '\n';
    }
    return text.str();
}

}  // namespace lab11
