"""Only the CPUs and memory that a scheduler or container grants are used."""

import os

import pytest

from submito_tools import resources

GIBIBYTE = 2**30
VERSION_1 = "4:memory:/slurm/job/step\n2:cpu,cpuacct:/slurm/job/step\n0::/\n"
VERSION_2 = "0::/slurm/job/step\n"


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """Sets up 128 CPUs and 64 GiB, with these control groups, files of theirs and variables."""

    def machine(groups, files, variables):
        for name, text in {"own": groups, **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}")
        monkeypatch.setattr(resources, "OWN_CGROUPS", tmp_path / "own")
        monkeypatch.setattr(resources, "CGROUP_MOUNT", tmp_path)
        monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(128))
        monkeypatch.setattr(os, "sysconf", {"SC_PHYS_PAGES": 64, "SC_PAGE_SIZE": GIBIBYTE}.get)
        monkeypatch.setattr(os, "getenv", variables.get)

    return machine


def quota(folder, microseconds):
    return {f"cpu/{folder}/cpu.cfs_quota_us": microseconds, f"cpu/{folder}/cpu.cfs_period_us": 100_000}


@pytest.mark.parametrize(
    ("groups", "files", "variables", "expected"),
    [
        (VERSION_2, {"cpu.max": "max 100000"}, {}, 128),
        (VERSION_2, {}, {"SLURM_CPUS_PER_TASK": "1"}, 1),
        (VERSION_2, {}, {"NSLOTS": "4"}, 4),
        (VERSION_2, {"cpu.max": "150000 100000"}, {}, 2),
        (VERSION_2, {"slurm/job/cpu.max": "300000 100000", "slurm/job/step/cpu.max": "max 100000"}, {}, 3),
        (VERSION_1, quota(".", -1), {}, 128),
        (VERSION_1, quota(".", 50_000), {}, 1),
        (VERSION_1, quota("slurm/job", 400_000) | quota("slurm/other", 100_000), {}, 4),
    ],
)
def test_cpus(machine, groups, files, variables, expected):
    machine(groups, files, variables)
    assert resources.available_cpus() == expected


@pytest.mark.parametrize(
    ("groups", "files", "variables", "expected"),
    [
        (VERSION_2, {"memory.max": "max"}, {"SLURM_MEM_PER_NODE": "0"}, 64),
        (VERSION_2, {"slurm/job/memory.max": 8 * GIBIBYTE, "slurm/memory.max": 9 * GIBIBYTE}, {}, 8),
        (VERSION_1, {"memory/memory.limit_in_bytes": 9223372036854771712}, {}, 64),
        (VERSION_1, {"memory/slurm/job/memory.limit_in_bytes": 2 * GIBIBYTE}, {}, 2),
        ("", {}, {"SLURM_MEM_PER_NODE": "4096"}, 4),
        ("", {}, {"SLURM_MEM_PER_CPU": "1024", "SLURM_CPUS_PER_TASK": "3"}, 3),
        ("", {}, {"GALAXY_MEMORY_MB": "5120"}, 5),
    ],
)
def test_memory(machine, groups, files, variables, expected):
    machine(groups, files, variables)
    assert resources.available_memory() == expected * GIBIBYTE
