lab11_SOURCES := labs/lab11_sparse_multiply/harness/matrix_market.cpp
lab11_GRADER_SOURCES := $(addprefix labs/lab11_sparse_multiply/harness/,matrices.cpp mistakes.cpp)
lab11_HANDOUT := labs/lab11_sparse_multiply/harness/read_matrix_market.py data/mesh.mtx

TEST_OBJECTS += $(call objects,labs/lab11_sparse_multiply/harness/matrices.cpp)
