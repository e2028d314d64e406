<tool id="submito_split" name="submito split" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>proteins into chunks of equal work</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="preamble" executable="mito-split"/>
    <command detect_errors="exit_code"><![CDATA[
        mito-split @PROTEIN_FILES@
        #if $size.by == 'chunks'
            --chunks $size.number
        #else
            --residues $size.number
        #end if
        --outdir chunks
    ]]></command>
    <inputs>
        <expand macro="proteins"/>
        <conditional name="size">
            <param name="by" type="select" label="Split by">
                <option value="chunks" selected="true">Number of chunks</option>
                <option value="residues">Size of a chunk</option>
            </param>
            <when value="chunks">
                <param name="number" type="integer" value="10" min="1" max="99999" label="Chunks" help="There are fewer if the proteins run out"/>
            </when>
            <when value="residues">
                <param name="number" type="integer" value="1000000" min="1" label="Residues in a chunk" help="Roughly; no protein is cut"/>
            </when>
        </conditional>
    </inputs>
    <outputs>
        <collection name="chunks" type="list" format="fasta">
            <discover_datasets pattern="(?P&lt;designation&gt;chunk_\d+)\.fasta" format="fasta" directory="chunks"/>
        </collection>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <conditional name="proteins">
                <param name="kind" value="sequences"/>
                <param name="file" value="training.fasta" ftype="fasta"/>
            </conditional>
            <conditional name="size">
                <param name="by" value="chunks"/>
                <param name="number" value="3"/>
            </conditional>
            <output_collection name="chunks" type="list" count="3">
                <element name="chunk_00001" ftype="fasta">
                    <assert_contents>
                        <has_line line="&gt;O82067"/>
                    </assert_contents>
                </element>
                <element name="chunk_00003" ftype="fasta">
                    <assert_contents>
                        <has_line line="&gt;O51968"/>
                    </assert_contents>
                </element>
            </output_collection>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

It checks your proteins and cuts them into a collection of consecutive FASTA files with similar numbers of residues. One
chunk turns a table or an archive into FASTA, for the tools that take only sequence files.

Run *submito predict*, *submito profiles* or *submito features* on the collection, and Galaxy starts one job for each
chunk. *submito merge* joins their results. This pays for many proteomes, or for database searches on a cluster.
    ]]></help>
    <expand macro="citations"/>
</tool>
