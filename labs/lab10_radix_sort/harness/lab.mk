lab10_GRADER_SOURCES := labs/lab10_radix_sort/harness/mistakes.cpp
lab10_HANDOUT := common/course/npy_file.py
