"""For the benchmark: run each job, given as JSON, and print the seconds from upload to download."""

import json
import sys
import time
from pathlib import Path

from conftest import PATIENCE, connect, register_user, upload

DATATYPES = {".fasta": "fasta", ".tsv": "tabular"}

galaxy = connect(register_user())
history = galaxy.histories.create_history("benchmark")["id"]
for job in map(json.loads, sys.argv[1:]):
    start = time.perf_counter()
    files = {name: Path(path) for name, path in job["files"].items()}
    datasets = upload(galaxy, history, [(path, DATATYPES[path.suffix]) for path in files.values()])
    inputs = {name: {"src": "hda", "id": datasets[path.name]} for name, path in files.items()}
    started = galaxy.tools.run_tool(history, job["tool"], inputs)
    galaxy.jobs.wait_for_job(started["jobs"][0]["id"], maxwait=10 * PATIENCE, interval=0.5)
    table = galaxy.make_get_request(f"{galaxy.url}/datasets/{started['outputs'][0]['id']}/display")
    Path(job["result"]).write_bytes(table.content)
    print(time.perf_counter() - start, flush=True)
