"""How long Ctrl-C takes to stop a million-point run, at moments through all its phases.

    python bench/interrupt.py

It fails if any takes half a second.
"""

import os
import signal
import sys
import threading
import time

import toporegimes as tr


def latency(data, delay):
    threading.Timer(delay, os.kill, (os.getpid(), signal.SIGINT)).start()
    start = time.perf_counter()
    try:
        tr.find_regimes(data)
    except KeyboardInterrupt:
        return time.perf_counter() - start - delay
    raise RuntimeError("the run ended before the signal")


if __name__ == "__main__":
    points = tr.systems.lorenz63(10**6)
    latencies = {delay: latency(points, delay) for delay in (0.05, 0.3, 0.8, 1.5, 2.5, 4, 6, 8, 10, 12, 14)}
    print(", ".join(f"{1000 * took:.0f} ms at {delay:g} s" for delay, took in latencies.items()))
    sys.exit(max(latencies.values()) >= 0.5)
