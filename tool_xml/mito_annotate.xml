<tool id="submito_annotate" name="submito annotate" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>your table of hits, or a genome, with predictions</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="preamble" executable="mito-annotate"/>
    <command detect_errors="exit_code"><![CDATA[
        #import shlex
        mito-annotate
        #if $target.file
            '$target.file'
        #end if
        #if $predictions
            --predictions '$predictions'
        #end if
        #if $target.kind == 'table'
            #if $target.column
                --column=${shlex.quote(str($target.column))}
            #end if
            $target.enrichment
        #end if
        -o annotated.txt
    ]]></command>
    <inputs>
        <conditional name="target">
            <param name="kind" type="select" label="What to annotate">
                <option value="table" selected="true">A list or table of hits</option>
                <option value="genome">A genome's GFF3</option>
            </param>
            <when value="table">
                <expand macro="one" name="file" format="@TABLE@,txt" label="Hits" help="A list of names, or a table such as MaxQuant's, DIA-NN's, FragPipe's or Perseus's"/>
                <expand macro="free_text" name="column" optional="true" label="Column of identifiers" help="Its heading or number. Leave empty to have it found for you"/>
                <param argument="--enrichment" type="boolean" truevalue="--enrichment enrichment.tsv" falsevalue="" checked="true" label="Say how enriched the hits are in each compartment"/>
            </when>
            <when value="genome">
                <expand macro="one" name="file" format="gff3,gff3.gz" label="Genome annotation" help="With the transcripts of the predicted proteins"/>
            </when>
        </conditional>
        <expand macro="one" name="predictions" format="@TABLE@" label="Predictions" help="From submito predict, for the whole proteome"/>
    </inputs>
    <outputs>
        <!-- A table keeps its delimiter, so Galaxy is left to tell CSV from tabular. -->
        <data name="annotated" auto_format="true" from_work_dir="annotated.txt" label="${tool.name} on ${on_string}: table">
            <filter>target['kind'] == 'table'</filter>
        </data>
        <data name="annotated_gff3" format="gff3" from_work_dir="annotated.txt" label="${tool.name} on ${on_string}: GFF3">
            <filter>target['kind'] == 'genome'</filter>
        </data>
        <expand macro="table" name="enrichment" what="enrichment" columns="compartment,hits,all_hits,proteome,all_proteome,fold,p_value">
            <filter>target.get('enrichment')</filter>
        </expand>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <conditional name="target">
                <param name="kind" value="table"/>
                <param name="file" value="hits.csv" ftype="csv"/>
                <param name="column" value="prey's $(echo id)"/>
            </conditional>
            <param name="predictions" value="predictions.tsv" ftype="tabular"/>
            <output name="annotated" ftype="csv">
                <assert_contents>
                    <has_line_matching expression="H4,P04179,0012,matched,.*,matrix,.*"/>
                </assert_contents>
            </output>
            <output name="enrichment" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="matrix\t1\t1\t1\t2\t2\.0000\t1"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="1">
            <conditional name="target">
                <param name="kind" value="genome"/>
                <param name="file" value="genome.gff3" ftype="gff3"/>
            </conditional>
            <param name="predictions" value="predictions.tsv" ftype="tabular"/>
            <output name="annotated_gff3" ftype="gff3">
                <assert_contents>
                    <has_text_matching expression="\tmRNA\t.*Ontology_term=GO:0005759"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

It adds predictions to a file of your own. Run *submito predict* on the whole proteome once, then annotate as many files
as you like.

**Tables**

Your cells and rows stay as they were, and the columns of *submito predict* go on the right. A cell may name a protein by
id, accession, entry name or gene, or a group joined by ``;``. The column ``match`` says what was found, such as
``matched``, ``unmatched``, ``contaminant``, or ``ambiguous`` for a group whose calls disagree.

**Enrichment** has a row for each ``compartment``, and one for all together. It counts the genes with that call and with
any call, among the hits (``hits``, ``all_hits``) and in the proteome (``proteome``, ``all_proteome``). ``fold`` is the
ratio of the two shares, and ``p_value`` is from Fisher's exact test. Every row counts as a hit, so filter the table to
your significant hits first.

**Genomes**

Each coding transcript gets the narrowest Gene Ontology term of which its prediction is sure, as ``Ontology_term``.
    ]]></help>
    <expand macro="citations"/>
</tool>
