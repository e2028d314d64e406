"""The CPUs and memory that this process may use: a scheduler or container often grants less than the machine has."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

OWN_CGROUPS = Path("/proc/self/cgroup")
CGROUP_MOUNT = Path("/sys/fs/cgroup")
MEBIBYTE = 2**20


def available_cpus() -> int:
    """The number of CPUs granted, at least one."""
    limits = [len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1]
    # Not every scheduler pins a job to the CPUs that it grants.
    limits += _variables("SLURM_CPUS_PER_TASK", "NSLOTS")
    quotas = [*_cgroup_limits("", "cpu.max"), *_cgroup_limits("cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us")]
    return max(1, min(limits + [math.ceil(quota / period) for quota, period in quotas]))


def available_memory() -> int:
    """The bytes of memory granted."""
    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    limits += [size * MEBIBYTE for size in _variables("SLURM_MEM_PER_NODE", "GALAXY_MEMORY_MB")]
    limits += [size * MEBIBYTE * available_cpus() for size in _variables("SLURM_MEM_PER_CPU")]
    limits += [
        size for (size,) in (*_cgroup_limits("", "memory.max"), *_cgroup_limits("memory", "memory.limit_in_bytes"))
    ]
    return min(limits)


def _variables(*names: str) -> list[int]:
    """The values of those that hold a number. To Slurm, 0 means no limit."""
    return [int(value) for name in names if (value := os.getenv(name, "")).isdecimal() and int(value)]


def _cgroup_limits(controller: str, *files: str) -> Iterator[list[int]]:
    """The numbers in these files, for our control group and each one above it that sets a limit.

    Version 1 of cgroups has a folder for each controller. Version 2 has one for all, asked for as "".
    """
    for group in _own_cgroups(controller):
        # A container sees its own group as the top folder, whatever that group is called.
        for level in (group, *group.parents):
            # No limit is written as "max" or -1.
            with suppress(OSError, ValueError):
                texts = [(CGROUP_MOUNT / controller / level / name).read_text() for name in files]
                numbers = [int(word) for text in texts for word in text.split()]
                if min(numbers) > 0:
                    yield numbers


def _own_cgroups(controller: str) -> list[Path]:
    lines = OWN_CGROUPS.read_text().splitlines() if OWN_CGROUPS.exists() else []
    entries = (line.split(":", 2) for line in lines)
    return [Path(group.lstrip("/")) for _, controllers, group in entries if controller in controllers.split(",")]
