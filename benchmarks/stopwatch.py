"""stopwatch.py OUT COMMAND...: run a command and write its wall seconds, CPU seconds and peak megabytes to OUT.

A process's peak memory starts at that of its parent, so the parent has to be as small as this.
"""

import os
import sys
import time

start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
megabytes = usage.ru_maxrss / 1024 ** (2 if sys.platform == "darwin" else 1)
with open(sys.argv[1], "w") as stream:  # noqa: PTH123 - importing pathlib would make us larger
    print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes, file=stream)
sys.exit(os.waitstatus_to_exitcode(status))
