"""The names and the version of what an output file holds."""

FORMAT_VERSION = 1

TREE = "lund"
#: A tree with one JSON text for each job that went into the file.
JOB_RECORD = "lundframe_jobs"
#: A histogram whose bins are labelled "Step.counter".
COUNTS = "lundframe_counts"
