// The ./lab10 program: sorts seeded keys or an .npy file, and checks the order against gold.
#include "program/array_program.h"

int main(int argc, char** argv) {
    return course::ArrayProgram(10000).mainFor("sort", argc, argv);
}
