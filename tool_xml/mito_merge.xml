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
        #else
            -o arrays.npz
        #end if
    ]]></command>
    <inputs>
        <conditional name="content">
            <param name="kind" type="select" label="What to join">
                <option value="predictions" selected="true">Tables of predictions</option>
                <option value="arrays">Profiles, features or evidence</option>
            </param>
            <when value="predictions">
                <param name="parts" type="data" format="@TABLE@" multiple="true" label="Parts" help="A collection, or several datasets"/>
                <param argument="--fasta" type="data" format="@FASTA@" optional="true" label="Protein sequences before splitting" help="Puts the rows in their order and checks that none is missing. JSON needs them"/>
                <param argument="--subset" type="boolean" truevalue="--subset" falsevalue="" label="Allow sequences that have no prediction"/>
                <expand macro="prediction_format"/>
            </when>
            <when value="arrays">
                <param name="parts" type="data" format="npz" multiple="true" label="Parts" help="A collection, or several datasets, all of one kind"/>
            </when>
        </conditional>
    </inputs>
    <outputs>
        <expand macro="prediction_outputs" choice="content.get('format')"/>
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
    </tests>
    <help><![CDATA[
**What it does**

It joins what separate jobs made from the chunks of *submito split*, and gives what one job would have made. Tables of
predictions keep one header row, and can be converted to GFF3 or JSON on the way. An id that occurs in several parts is
flagged ``duplicate_id``.
    ]]></help>
    <expand macro="citations"/>
</tool>
