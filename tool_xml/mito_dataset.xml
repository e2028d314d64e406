<tool id="submito_dataset" name="submito dataset" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>of labelled proteins, from UniProt downloads</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="preamble" executable="mito-dataset"/>
    <command detect_errors="exit_code"><![CDATA[
        #import re
        ## The file names end up in the source column.
        #set $links = []
        #for $number, $download in enumerate($uniprot)
            #set $link = 'download%d/%s.dat' % ($number, re.sub(r'[^A-Za-z0-9_.-]', '_', str($download.element_identifier))[:100])
            #silent $links.append($link)
            mkdir download$number &&
            ln -s '$download' '$link' &&
        #end for
        mito-dataset
        #for $link in $links
            '$link'
        #end for
        --evidence $evidence
        --max-identity $max_identity
        $selection.single_compartment
        $selection.keep_unplaced
        $selection.keep_dual
        $selection.keep_unlocated
        $selection.vet_go
        $selection.thin_only_go
        $selection.only_negatives
        $selection.keep_lookalikes
        #if str($selection.max_negatives)
            --max-negatives $selection.max_negatives
        #end if
        --seed $selection.seed
        #for $option, $files in (('--proteomes', $other.proteomes), ('--sequences', $other.sequences), ('--exclude', $other.exclude))
            #if $files
                $option
                #for $file in $files
                    '$file'
                #end for
            #end if
        #end for
        @THREADS@
        --fasta proteins.fasta
        --labels labels.tsv
    ]]></command>
    <inputs>
        <expand macro="some" name="uniprot" format="txt,tabular.gz,xml,json,gz,xlsx" label="UniProt downloads" help="TSV, text, XML or JSON"/>
        <param argument="--evidence" type="select" label="Which locations to trust">
            <option value="experimental" selected="true">Only those shown by experiment</option>
            <option value="any">Also inferred locations, GO terms and a compartment column</option>
        </param>
        <param argument="--max-identity" type="float" value="0.4" min="0.2" max="1" label="Keep only one of two proteins that are this identical" help="0.4 means 40%; 1 keeps all"/>
        <section name="selection" title="Which proteins to keep">
            <param argument="--single-compartment" type="boolean" truevalue="--single-compartment" falsevalue="" label="Drop proteins that have several compartments"/>
            <param argument="--keep-unplaced" type="boolean" truevalue="--keep-unplaced" falsevalue="" label="Keep mitochondrial proteins that have no named compartment"/>
            <param argument="--keep-dual" type="boolean" truevalue="--keep-dual" falsevalue="" label="Keep proteins that are also found outside mitochondria"/>
            <param argument="--keep-unlocated" type="boolean" truevalue="--keep-unlocated" falsevalue="" label="Keep proteins that have no location, but a known signal or membrane segments"/>
            <param argument="--vet-go" type="boolean" truevalue="--vet-go" falsevalue="" label="Drop GO labels that better evidence contradicts" help="On the protein itself or a close relative"/>
            <param argument="--thin-only-go" type="boolean" truevalue="--thin-only-go" falsevalue="" label="Thin out only proteins that have nothing but GO terms" help="Applies to the identity limit and to the sample below"/>
            <param argument="--only-negatives" type="boolean" truevalue="--only-negatives" falsevalue="" label="Keep only non-mitochondrial proteins"/>
            <param argument="--max-negatives" type="integer" min="0" optional="true" label="Sample this many non-mitochondrial proteins" help="Leave empty to keep all"/>
            <param argument="--keep-lookalikes" type="boolean" truevalue="--keep-lookalikes" falsevalue="" label="Beyond that sample, keep the ones most like each mitochondrial protein"/>
            <expand macro="seed"/>
        </section>
        <section name="other" title="Further inputs">
            <param argument="--proteomes" type="data" format="@PROTEINS@" multiple="true" optional="true" label="Current sequences" help="They replace the entries' own, and their headers give names and organisms"/>
            <param argument="--sequences" type="data" format="@PROTEINS@" multiple="true" optional="true" label="Sequences for entries that lack one"/>
            <param argument="--exclude" type="data" format="@PROTEINS@" multiple="true" optional="true" label="Proteins to leave out" help="Such as your test set; matched by id or sequence"/>
        </section>
    </inputs>
    <outputs>
        <data name="proteins" format="fasta" from_work_dir="proteins.fasta" label="${tool.name} on ${on_string}: sequences"/>
        <expand macro="table" name="labels" what="known compartments" columns="id,compartment,evidence,kingdom,topology,elsewhere,source,other_places,name,organism,resembles,signal,signal_evidence,cleavage_site,site_evidence,segments,segments_evidence,sides"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <param name="uniprot" value="uniprot.tsv" ftype="tabular"/>
            <param name="evidence" value="any"/>
            <param name="max_identity" value="1"/>
            <section name="selection">
                <param name="single_compartment" value="true"/>
                <param name="max_negatives" value="0"/>
                <param name="keep_unlocated" value="true"/>
                <param name="vet_go" value="true"/>
                <param name="thin_only_go" value="true"/>
                <param name="keep_lookalikes" value="true"/>
            </section>
            <section name="other">
                <param name="proteomes" value="training.fasta" ftype="fasta"/>
            </section>
            <output name="proteins" ftype="fasta">
                <assert_contents>
                    <has_text text="&gt;" n="32"/>
                </assert_contents>
            </output>
            <output name="labels" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="33"/>
                    <has_n_columns n="18"/>
                    <has_line_matching expression="A3LNG8\tmatrix\tgo\t+uniprot\t.*"/>
                </assert_contents>
            </output>
            <assert_command>
                <has_text_matching expression="--keep-unlocated +--vet-go +--thin-only-go +--keep-lookalikes .* --proteomes"/>
            </assert_command>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <param name="uniprot" value="uniprot.tsv" ftype="tabular"/>
            <param name="evidence" value="any"/>
            <section name="other">
                <param name="sequences" value="queries.fasta" ftype="fasta"/>
                <param name="exclude" value="queries.fasta,training.fasta" ftype="fasta"/>
            </section>
            <expand macro="assert_stderr" text="no entry passed the filters (40 named by --exclude)"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

It turns entries downloaded from UniProt into the two files that training needs: sequences, and a table of their known
compartments. It drops fragments, unreviewed entries and close relatives; the dataset's details say how many and why.

**Input**

Search uniprot.org, download the result and upload it here. The text, XML and JSON formats hold everything that is
needed. A TSV needs at least the columns *Entry*, *Sequence* and *Subcellular location [CC]*.

Add a download of proteins from elsewhere in the cell if the model should also learn which proteins are mitochondrial.

**Output**

======================== ==============================================================================
Column                   Meaning
======================== ==============================================================================
id                       The UniProt accession
compartment              One or more of the four, or ``not_mitochondrial``
evidence, source         What the location rests on, and the name of the download
name, organism, kingdom  As far as the download gives them
topology                 How a membrane protein sits in its membrane
elsewhere, other_places  Its foremost place outside mitochondria, and all of them
resembles                For a lookalike, the closest mitochondrial protein
signal, cleavage_site    Its cleaved signal, and the last residue of that
segments, sides          Its membrane segments, and the sides on which the rest lies
signal_evidence          ``experimental`` or ``inferred``; likewise site_evidence and segments_evidence
======================== ==============================================================================

*submito evaluate* can give separate figures for each value of these columns.
    ]]></help>
    <expand macro="citations">
        <expand macro="cite_mmseqs"/>
    </expand>
</tool>
