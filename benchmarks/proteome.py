"""mito-predict on a whole proteome, beside three-round PSI-BLAST on a sample of it, on the same cores."""

import argparse
import statistics
from pathlib import Path

from timing import blast_database, measure, plain_psiblast, spread_by_length

from submito_tools.io.fasta import Fasta, write_fasta
from submito_tools.io.files import scratch_folder, text_output
from submito_tools.io.predictions import read_predictions
from submito_tools.system import parallel_map


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("proteome", type=Path)
    parser.add_argument("--db", type=Path, required=True, help="Swiss-Prot as FASTA")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--sample", type=int, default=20, help="proteins for PSI-BLAST")
    options = parser.parse_args()
    proteins, threads = list(Fasta(options.proteome)), options.threads
    sample = spread_by_length(proteins, options.sample)

    with scratch_folder() as folder:
        with text_output(folder / "one.fasta") as stream:
            write_fasta(stream, [sample[len(sample) // 2]])
        # The first run may have to fetch the weights.
        single = [measure("mito-predict", folder / "one.fasta", "--quiet") for _ in range(6)][1:]
        ours = measure("mito-predict", options.proteome, "--threads", threads, "-o", folder / "out.tsv")
        called = statistics.mean(not row.screened_out for row in read_predictions(folder / "out.tsv"))
        database = blast_database(options.db, folder)
        searches = list(parallel_map(lambda p: plain_psiblast(p, database, folder / p.checksum), sample, threads))

    # PSI-BLAST is credited with perfect use of every core; we are charged our wall time.
    per_protein = statistics.mean(search.cpu_seconds for search in searches)
    print(f"one protein, cold process: {statistics.median(run.wall_seconds for run in single):.2f} s (median of 5)")
    print(f"{len(proteins)} proteins: {ours}")
    print(f"called mitochondrial: {called:.1%}")
    print(f"PSI-BLAST: {per_protein:.1f} CPU s a protein, over {len(sample)} proteins")
    print(f"throughput on {threads} cores: {per_protein * len(proteins) / threads / ours.wall_seconds:.0f}x PSI-BLAST")


if __name__ == "__main__":
    main()
