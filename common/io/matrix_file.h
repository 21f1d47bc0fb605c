// Reading and writing matrices as text; docs/student/matrix-files.md describes the forms.
// Every function here reports failure by throwing FileError.
#pragma once

#include <string>
#include <vector>

#include "io/host_matrix.h"
#include "io/whole_file.h"

namespace course {

// Two matrices that can be multiplied: m.width == n.height.
struct Factors {
    HostMatrix m;
    HostMatrix n;
    // A few words on how each file was read, or nothing if it was simply a row a line.
    std::string mReading;
    std::string nReading;
};

// Reads both files together, since the shape of one can decide how the other is meant.
// Also refuses factors whose product would pass the size limit.
Factors readFactors(const std::string& mPath, const std::string& nPath);

// A matrix that stands by itself, and a few words on how it was read, as in Factors.
struct LoneMatrix {
    HostMatrix matrix;
    std::string reading;
};

// With no second factor to decide, the rows as typed win, and a file in doubt is refused.
LoneMatrix readMatrix(const std::string& path);

// Writes a row a line, with digits enough to read back exactly. A file is never left half written.
void writeMatrix(const std::string& path, const HostMatrix& matrix, Existing existing);

}  // namespace course
