lab0_READS_FILES := no
