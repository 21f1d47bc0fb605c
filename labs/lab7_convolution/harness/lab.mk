lab7_SOURCES := labs/lab7_convolution/harness/filters.cpp
lab7_GRADER_SOURCES := labs/lab7_convolution/harness/mistakes.cpp
lab7_HANDOUT := $(addprefix labs/lab7_convolution/,harness/picture.py examples/grey_scale.cu \
    examples/box_blur.cu examples/stencil_3d.cu)

# The tests make their pictures with it. ./lab7 fetches it only when it is given one.
TEST_PREREQUISITES += need-pillow
