lab8_SOURCES := labs/lab8_histogram/harness/chart.cpp
lab8_GRADER_SOURCES := labs/lab8_histogram/harness/mistakes.cpp
lab8_HANDOUT := labs/lab8_histogram/harness/plot_counts.py
