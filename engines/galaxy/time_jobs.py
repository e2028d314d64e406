"""For the benchmark: predict each NAME.fasta into NAME.galaxy.tsv, and print the seconds from upload to download."""

import sys
import time
from pathlib import Path

from conftest import PATIENCE, connect, register_user, upload

galaxy = connect(register_user())
history = galaxy.histories.create_history("benchmark")["id"]
for fasta in map(Path, sys.argv[1:]):
    start = time.perf_counter()
    proteins = upload(galaxy, history, [(fasta, "fasta")])[fasta.name]
    started = galaxy.tools.run_tool(history, "submito_predict", {"proteins|file": {"src": "hda", "id": proteins}})
    galaxy.jobs.wait_for_job(started["jobs"][0]["id"], maxwait=10 * PATIENCE, interval=0.5)
    table = galaxy.make_get_request(f"{galaxy.url}/datasets/{started['outputs'][0]['id']}/display")
    fasta.with_suffix(".galaxy.tsv").write_bytes(table.content)
    print(time.perf_counter() - start, flush=True)
