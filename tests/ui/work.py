"""Functions for workers to run."""

import os
import time


def pid(*anything):
    return os.getpid()


def nap(seconds):
    time.sleep(seconds)
    return seconds


def die(*anything):
    os._exit(1)


def leave(*anything):
    os._exit(0)


def hang(*anything):
    time.sleep(600)


def spin():
    while True:
        pass
