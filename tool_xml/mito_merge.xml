<tool id="submito_merge" name="submito merge" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>the results of several chunks</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="preamble" executable="mito-merge"/>
    <command detect_errors="exit_code"><![CDATA[
        mito-merge
        #for $part in $content.parts
            '$part'
        #end for
        #if $content.kind == 'predictions'
            #if $content.fasta
                --fasta '$content.fasta'
                $content.subset
            #end if
            --format $content.format
            -o predictions.$content.format
        #elif $content.kind == 'regions'
            --format $content.regions_format
            -o regions.$content.regions_format
        #else
            -o arrays.npz
        #end if
    ]]></command>
    <inputs>
        <conditional name="content">
            <param name="kind" type="select" label="What to join">
                <option value="predictions" selected="true">Tables of predictions</option>
                <option value="regions">Tables of signals and membrane segments</option>
                <option value="arrays">Profiles, features or evidence</option>
            </param>
            <when value="predictions">
                <expand macro="some" name="parts" format="@TABLE@" label="Parts" help="A collection, or several datasets"/>
                <param argument="--fasta" type="data" format="@PROTEINS@" optional="true" label="Protein sequences before splitting" help="Puts the rows in their order and checks that none is missing. JSON needs them"/>
                <param argument="--subset" type="boolean" truevalue="--subset" falsevalue="" label="Allow sequences that have no prediction"/>
                <expand macro="prediction_format"/>
            </when>
            <when value="regions">
                <expand macro="some" name="parts" format="@TABLE@" label="Parts" help="A collection, or several datasets"/>
                <param name="regions_format" type="select" label="Output format">
                    <option value="tsv" selected="true">Table</option>
                    <option value="gff3">GFF3</option>
                </param>
            </when>
            <when value="arrays">
                <expand macro="some" name="parts" format="npz" label="Parts" help="A collection, or several datasets, all of one kind"/>
            </when>
        </conditional>
    </inputs>
    <outputs>
        <expand macro="prediction_outputs" choice="content.get('format')"/>
        <expand macro="region_outputs" choice="content.get('regions_format')"/>
        <data name="arrays" format="npz" from_work_dir="arrays.npz">
            <filter>content['kind'] == 'arrays'</filter>
        </data>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <conditional name="content">
                <param name="kind" value="predictions"/>
                <param name="parts" value="second_half.tsv,first_half.tsv" ftype="tabular"/>
                <param name="fasta" value="training.fasta" ftype="fasta"/>
            </conditional>
            <output name="predictions" ftype="tabular" file="oof.tsv"/>
        </test>
        <test expect_num_outputs="1">
            <conditional name="content">
                <param name="kind" value="arrays"/>
                <param name="parts" value="profiles.npz,profiles.npz" ftype="npz"/>
            </conditional>
            <expand macro="assert_npz" name="arrays"/>
            <expand macro="assert_stderr" text="joined 6 records"/>
        </test>
        <test expect_num_outputs="1">
            <conditional name="content">
                <param name="kind" value="regions"/>
                <param name="parts" value="regions.tsv,regions.tsv" ftype="tabular"/>
                <param name="regions_format" value="gff3"/>
            </conditional>
            <output name="regions_gff3" ftype="gff3">
                <assert_contents>
                    <has_text text="SO:0001808" n="2"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

It joins what separate jobs made from the chunks of *submito split*, and gives what one job would have made. Tables of
predictions keep one header row, and can be converted to GFF3 or JSON on the way. An id that occurs in several parts is
flagged ``duplicate_id``. Parts from different models or settings are refused.

Join mature sequences with Galaxy's own *Concatenate datasets*.
    ]]></help>
    <expand macro="citations"/>
</tool>
