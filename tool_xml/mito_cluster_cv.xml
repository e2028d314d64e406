<tool id="submito_cluster_cv" name="submito folds" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>for cross-validation that keep homologues together</description>
    <macros>
        <import>macros.xml</import>
        <xml name="new_folds" token_value="10" token_help="">
            <expand macro="labels"/>
            <param argument="--fold-count" type="integer" value="@VALUE@" min="2" label="Number of folds" help="@HELP@"/>
        </xml>
    </macros>
    <expand macro="preamble" executable="mito-cluster-cv"/>
    <command detect_errors="exit_code"><![CDATA[
        mito-cluster-cv '$fasta'
        #if $split.method == 'keep'
            #if $split.folds
                --keep-folds '$split.folds'
            #end if
        #else
            #set $labels = $split.labels
            @LABELS@
            --method $split.method
            #if $split.method != 'jackknife'
                --fold-count $split.fold_count
            #end if
        #end if
        --min-identity $min_identity
        #if $extra
            --extra '$extra'
            --extra-search $search.extra_search
        #end if
        #if $search.hits
            --hits '$search.hits'
        #end if
        $search.save_hits
        --seed $seed
        @THREADS@
        -o folds.tsv
    ]]></command>
    <inputs>
        <expand macro="fasta" help="The proteins to test on"/>
        <conditional name="split">
            <param argument="--method" type="select" label="How to split" help="Random splits and the jackknife leave homologues in training, which flatters a model">
                <option value="homology" selected="true">Keep homologues in the same fold</option>
                <option value="random">At random</option>
                <option value="holdout">At random, and test only one fold</option>
                <option value="jackknife">Jackknife: one protein in each fold</option>
                <option value="keep">Keep my folds, and only place the proteins that are never tested</option>
            </param>
            <when value="homology">
                <expand macro="new_folds"/>
            </when>
            <when value="random">
                <expand macro="new_folds"/>
            </when>
            <when value="holdout">
                <expand macro="new_folds" value="5" help="5 gives an 80/20 split"/>
            </when>
            <when value="jackknife">
                <expand macro="labels"/>
            </when>
            <when value="keep">
                <expand macro="one" name="folds" format="@TABLE@" label="Folds" help="A table with the columns id and fold"/>
            </when>
        </conditional>
        <param argument="--min-identity" type="float" value="0.3" min="0" max="1" label="A BLAST hit above this identity is a homologue" help="0.3 means 30%; 0 counts every hit"/>
        <param argument="--extra" type="data" format="@PROTEINS@" optional="true" label="Proteins to train on but never test" help="Each stays out of training for the folds that hold a homologue of it"/>
        <section name="search" title="Search for homologues">
            <param argument="--extra-search" type="select" label="For the proteins that are never tested">
                <option value="fast" selected="true">Fast: misses a few weak hits</option>
                <option value="exact">Exact: BLAST in both directions</option>
                <option value="mmseqs">MMseqs2: quickest, and misses many more</option>
            </param>
            <param argument="--save-hits" type="boolean" truevalue="--save-hits hits.tsv" falsevalue="" label="Save the hits" help="To make other folds of the same proteins without a search"/>
            <param argument="--hits" type="data" format="tabular" optional="true" label="Saved hits" help="From an earlier run on the same proteins"/>
        </section>
        <expand macro="seed"/>
    </inputs>
    <outputs>
        <expand macro="table" name="folds" what="folds" columns="id,cluster,fold,excluded_from"/>
        <data name="saved_hits" format="tabular" from_work_dir="hits.tsv" label="${tool.name} on ${on_string}: hits">
            <filter>search['save_hits']</filter>
        </data>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="fasta" value="training.fasta" ftype="fasta"/>
            <conditional name="split">
                <param name="method" value="homology"/>
                <param name="labels" value="training.tsv" ftype="tabular"/>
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
            <conditional name="split">
                <param name="method" value="jackknife"/>
                <param name="labels" value="training.tsv" ftype="tabular"/>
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
        <test expect_num_outputs="2">
            <param name="fasta" value="training.fasta" ftype="fasta"/>
            <conditional name="split">
                <param name="method" value="keep"/>
                <param name="folds" value="folds.tsv" ftype="tabular"/>
            </conditional>
            <param name="extra" value="queries.fasta" ftype="fasta"/>
            <section name="search">
                <param name="extra_search" value="exact"/>
                <param name="save_hits" value="true"/>
            </section>
            <output name="folds" ftype="tabular" file="folds.tsv" compare="contains"/>
            <output name="saved_hits" ftype="tabular">
                <assert_contents>
                    <has_text text="among tested: no"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="1">
            <param name="fasta" value="training.fasta" ftype="fasta"/>
            <conditional name="split">
                <param name="method" value="homology"/>
                <param name="labels" value="training.tsv" ftype="tabular"/>
                <param name="fold_count" value="3"/>
            </conditional>
            <section name="search">
                <param name="hits" value="hits.tsv" ftype="tabular"/>
            </section>
            <output name="folds" ftype="tabular" file="folds.tsv"/>
            <assert_command>
                <has_text text="--hits"/>
            </assert_command>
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
        <expand macro="cite_mmseqs"/>
    </expand>
</tool>
