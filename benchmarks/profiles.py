"""Fast profiles for a batch, beside exact ones and plain psiblast for a sample of it."""

import argparse
import statistics
from pathlib import Path

import numpy as np
from timing import blast_database, measure, plain_psiblast, spread_by_length

from submito_tools.io.fasta import Fasta, write_fasta
from submito_tools.io.files import scratch_folder, text_output
from submito_tools.io.pssm import read_pssm
from submito_tools.profiles.collection import read_profiles
from submito_tools.system import available_cpus, parallel_map


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("batch", type=Path)
    parser.add_argument("--db", type=Path, required=True, help="Swiss-Prot as FASTA")
    parser.add_argument("--cache", type=Path, required=True, help="only its indexes are used")
    parser.add_argument("--sample", type=int, default=20, help="proteins for the slow searches")
    options = parser.parse_args()
    proteins = list(Fasta(options.batch))
    sample = spread_by_length(proteins, options.sample)
    measure("mito-pssm", "--index-only", "--db", options.db, "--cache", options.cache)

    with scratch_folder() as folder:
        (folder / "v1").mkdir()
        (folder / "v1" / "indexes").symlink_to((options.cache / "v1" / "indexes").resolve())
        with text_output(folder / "sample.fasta") as stream:
            write_fasta(stream, sample)
        common = ("--db", options.db, "--cache", folder, "-o")
        fast_cost = measure("mito-pssm", options.batch, "--search", "fast", *common, folder / "fast")
        exact_cost = measure("mito-pssm", folder / "sample.fasta", "--search", "exact", *common, folder / "exact")
        database = blast_database(options.db, folder)
        plain = list(parallel_map(lambda p: plain_psiblast(p, database, folder / p.checksum), sample, available_cpus()))
        fast, exact = (read_profiles(folder / name, sample).by_sequence for name in ("fast", "exact"))
        wanted = {p.sequence: read_pssm(folder / p.checksum)[1] for p in sample if (folder / p.checksum).exists()}

    identical = sum(np.array_equal(np.asarray(exact[p.sequence]), np.asarray(wanted.get(p.sequence))) for p in sample)
    correlations = [np.corrcoef(np.ravel(fast[s]), wanted[s].ravel())[0, 1] for s in wanted if fast[s] is not None]
    fast_seconds = fast_cost.cpu_seconds / len(proteins)
    print(f"fast: {fast_seconds:.3f} CPU s a protein, over {len(proteins)} proteins")
    others = {"exact": exact_cost.cpu_seconds / len(sample), "psiblast": statistics.mean(c.cpu_seconds for c in plain)}
    for name, seconds in others.items():
        print(f"{name}: {seconds:.2f} CPU s a protein, over {len(sample)} proteins; {seconds / fast_seconds:.1f}x fast")
    print(f"exact is identical to psiblast for {identical} of {len(sample)}")
    print(f"fast correlates with psiblast at a median of {statistics.median(correlations):.3f}")


if __name__ == "__main__":
    main()
