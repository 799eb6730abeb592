"""Measurements of accuracy and speed."""

import os

# As the command does. A thread's processor time would miss whatever BLAS did on other threads.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
