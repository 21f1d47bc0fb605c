// The cell at row r and column c of the table is the fewest insertions, deletions and replacements
// that turn the first r letters of `from` into the first c of `to`. A thread has a row, and the
// block fills one anti-diagonal after another.
#include "launches.h"

__global__ void fillTable(const char* from, const char* to, int columns, int* table) {
    const int row = threadIdx.x;
    for (int diagonal = 0; diagonal < blockDim.x + columns; ++diagonal) {
        const int column = diagonal - row;
        if (column >= 0 && column < columns) {
            int* cell = &table[row * columns + column];
            *cell = row == 0 || column == 0
                        ? diagonal
                        : min(min(cell[-1], cell[-columns]) + 1,
                              cell[-columns - 1] + (from[row - 1] != to[column - 1]));
        }
        __syncthreads();
    }
}

void launchEditDistances(const char* from, const char* to, int* table, int fromLength,
                         int toLength) {
    const int rows = fromLength + 1;
    const int columns = toLength + 1;
    fillTable<<<1, rows>>>(from, to, columns, table);
}
