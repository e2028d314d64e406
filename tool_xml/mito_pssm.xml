<tool id="submito_pssm" name="submito profiles" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>from PSI-BLAST, for the methods that use them</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="preamble" executable="mito-pssm"/>
    <command detect_errors="exit_code"><![CDATA[
        mito-pssm '$fasta'
        #if $profiles.source == 'import'
            --import
            #for $matrix in $profiles.matrices
                '$matrix'
            #end for
            $profiles.allow_missing
        #else
            @DATABASE@
        #end if
        @THREADS@
        -o profiles.npz
    ]]></command>
    <inputs>
        <expand macro="fasta"/>
        <conditional name="profiles">
            <param name="source" type="select" label="How to get the profiles">
                <expand macro="database_options"/>
                <option value="import">Import matrices that PSI-BLAST has already made</option>
            </param>
            <expand macro="database_cases"/>
            <when value="import">
                <expand macro="some" name="matrices" format="txt" label="Matrices" help="One for each protein, from psiblast -out_ascii_pssm. They are matched to proteins by sequence"/>
                <param argument="--allow-missing" type="boolean" truevalue="--allow-missing" falsevalue="" label="Take a missing matrix as a search without hits" help="PSI-BLAST writes none in that case"/>
            </when>
        </conditional>
    </inputs>
    <outputs>
        <data name="output" format="npz" from_work_dir="profiles.npz"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="fasta" value="queries.fasta" ftype="fasta"/>
            <conditional name="profiles">
                <param name="source" value="history"/>
                <param name="database" value="database.fasta" ftype="fasta"/>
            </conditional>
            <expand macro="assert_npz" name="output"/>
            <expand macro="assert_stderr" text="3 records: 0 without hits"/>
        </test>
        <test expect_num_outputs="1">
            <param name="fasta" value="queries.fasta" ftype="fasta"/>
            <conditional name="profiles">
                <param name="source" value="cached"/>
                <param name="database" value="test"/>
                <section name="settings">
                    <param name="search" value="exact"/>
                    <param name="iterations" value="2"/>
                </section>
            </conditional>
            <expand macro="assert_npz" name="output"/>
            <expand macro="assert_stderr" text="3 records: 0 without hits"/>
        </test>
        <test expect_num_outputs="1">
            <param name="fasta" value="queries.fasta" ftype="fasta"/>
            <conditional name="profiles">
                <param name="source" value="import"/>
                <param name="matrices" value="tim10.pssm" ftype="txt"/>
                <param name="allow_missing" value="true"/>
            </conditional>
            <expand macro="assert_npz" name="output"/>
            <expand macro="assert_stderr" text="3 records: 2 without hits"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

A profile (PSSM) says which amino acids a protein's relatives have at each position. This tool finds the relatives in a
protein database and stores all profiles in one dataset, for *submito features* and *submito predict*.

The DeepMito and SubMito-PSPCP methods need profiles. **The default model does not.**

**Limits**

- The fast search is much quicker on a large database, and its profiles differ somewhat from the exact ones.
- Profiles depend on the database. If you can, predict with the database and settings that the model was trained with.
- A protein without relatives in the database is kept, and flagged ``no_profile`` in the predictions.
    ]]></help>
    <expand macro="citations">
        <expand macro="cite_blast"/>
        <expand macro="cite_mmseqs"/>
    </expand>
</tool>
