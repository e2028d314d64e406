<tool id="submito_cluster_cv" name="submito folds" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>for cross-validation that keep homologues together</description>
    <macros>
        <import>macros.xml</import>
        <xml name="fold_count" token_value="10" token_help="">
            <param argument="--fold-count" type="integer" value="@VALUE@" min="2" label="Number of folds" help="@HELP@"/>
        </xml>
    </macros>
    <expand macro="preamble" executable="mito-cluster-cv"/>
    <command detect_errors="exit_code"><![CDATA[
        mito-cluster-cv '$fasta'
        @LABELS@
        --method $split.method
        #if $split.method != 'jackknife'
            --fold-count $split.fold_count
        #end if
        --min-identity $min_identity
        #if $extra
            --extra '$extra'
        #end if
        --seed $seed
        @THREADS@
        -o folds.tsv
    ]]></command>
    <inputs>
        <expand macro="fasta" help="The proteins to test on"/>
        <expand macro="labels"/>
        <conditional name="split">
            <param argument="--method" type="select" label="How to split" help="All but the first leave homologues in training, which flatters a model">
                <option value="homology" selected="true">Keep homologues in the same fold</option>
                <option value="random">At random</option>
                <option value="holdout">At random, and test only one fold</option>
                <option value="jackknife">Jackknife: one protein in each fold</option>
            </param>
            <when value="homology">
                <expand macro="fold_count"/>
            </when>
            <when value="random">
                <expand macro="fold_count"/>
            </when>
            <when value="holdout">
                <expand macro="fold_count" value="5" help="5 gives an 80/20 split"/>
            </when>
            <when value="jackknife"/>
        </conditional>
        <param argument="--min-identity" type="float" value="0.3" min="0" max="1" label="A BLAST hit above this identity is a homologue" help="0.3 means 30%; 0 counts every hit"/>
        <param argument="--extra" type="data" format="@FASTA@" optional="true" label="Proteins to train on but never test" help="Each stays out of training for the folds that hold a homologue of it"/>
        <expand macro="seed"/>
    </inputs>
    <outputs>
        <expand macro="table" name="folds" what="folds" columns="id,cluster,fold,excluded_from"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="fasta" value="training.fasta" ftype="fasta"/>
            <param name="labels" value="training.tsv" ftype="tabular"/>
            <conditional name="split">
                <param name="method" value="homology"/>
                <param name="fold_count" value="3"/>
            </conditional>
            <output name="folds" ftype="tabular">
                <assert_contents>
                    <has_n_columns n="4"/>
                    <has_line_matching expression="\w+\t\d+\t[012]\t" n="40"/>
                </assert_contents>
            </output>
            <expand macro="assert_stderr" text="3 test folds"/>
        </test>
        <test expect_num_outputs="1">
            <param name="fasta" value="training.fasta" ftype="fasta"/>
            <param name="labels" value="training.tsv" ftype="tabular"/>
            <conditional name="split">
                <param name="method" value="jackknife"/>
            </conditional>
            <param name="extra" value="queries.fasta" ftype="fasta"/>
            <output name="folds" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="44"/>
                    <has_line_matching expression="sp\|P04179\|SODM_HUMAN\t\t\t.*"/>
                </assert_contents>
            </output>
            <expand macro="assert_stderr" text="40 test folds"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Cross-validation divides proteins into folds, and tests each fold with a model trained on the others. If a test protein
has a homologue in training, the model looks better than it will be on new families. This tool groups homologues with
BLAST, keeps each group in one fold, and spreads the compartments evenly. Give the result to *submito train*.

@LABELS_HELP@

**Output**

================== =========================================================================
Column             Meaning
================== =========================================================================
id                 The protein
cluster            Its group of homologues
fold               The fold that tests it, counted from 0; empty if it is only trained on
excluded_from      For a protein that is only trained on, the folds that hold a homologue
================== =========================================================================
    ]]></help>
    <expand macro="citations">
        <expand macro="cite_blast"/>
    </expand>
</tool>
