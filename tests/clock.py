import time


def next_millisecond():
    """Wait, so that the next id has a later time. Two calls can fall in one millisecond."""
    time.sleep(0.001)
