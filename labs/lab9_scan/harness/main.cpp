// The ./lab9 program: scans seeded numbers or an .npy file, and checks the sums against gold.
#include "program/array_program.h"

int main(int argc, char** argv) {
    return course::ArrayProgram(100000).mainFor("scan", argc, argv);
}
