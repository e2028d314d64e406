<tool id="submito_variant" name="submito variants" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>that alter import into mitochondria</description>
    <macros>
        <import>macros.xml</import>
        <xml name="names" tokens="help">
            <expand macro="free_text" name="names" optional="true" label="Only these proteins" help="Ids, accessions or genes, separated by commas or spaces. @HELP@"/>
        </xml>
    </macros>
    <expand macro="preamble" executable="mito-variant"/>
    <command detect_errors="exit_code"><![CDATA[
        #import shlex
        mito-variant '$fasta'
        #if $task.kind == 'variants'
            --variants
            #if $task.variants
                '$task.variants'
            #end if
        #else
            #if $task.kind == 'scan'
                --scan
            #else
                --starts
            #end if
            #for $name in str($task.names or '').replace(',', ' ').split()
                --protein=${shlex.quote($name)}
            #end for
        #end if
        #if $organism != 'unknown'
            --organism $organism
        #end if
        #if $model
            --model '$model'
        #end if
        @THREADS@
        -o effects.tsv
    ]]></command>
    <inputs>
        <expand macro="fasta" label="Reference proteins" help="May be a whole proteome"/>
        <conditional name="task">
            <param name="kind" type="select" label="Which changes">
                <option value="variants" selected="true">My own variants</option>
                <option value="scan">Scan: every substitution across the presequence</option>
                <option value="starts">Starts: each early methionine</option>
            </param>
            <when value="variants">
                <expand macro="one" name="variants" format="@TABLE@" label="Variants" help="A table with the columns id (or accession, or gene) and variant"/>
            </when>
            <when value="scan">
                <expand macro="names" help="A scan takes at most 100"/>
            </when>
            <when value="starts">
                <expand macro="names" help="Leave empty for all"/>
            </when>
        </conditional>
        <expand macro="organism"/>
        <param argument="--model" type="data" format="zip" optional="true" label="Your own model" help="One that predicts presequences. Leave empty for the default"/>
    </inputs>
    <outputs>
        <expand macro="table" name="effects" what="effects" columns="id,variant,p_presequence_reference,p_presequence_variant,p_mitochondrial_reference,p_mitochondrial_variant,effect,flags"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="fasta" value="queries.fasta" ftype="fasta"/>
            <conditional name="task">
                <param name="kind" value="variants"/>
                <param name="variants" value="variants.tsv" ftype="tabular"/>
            </conditional>
            <param name="organism" value="non-plant"/>
            <output name="effects" ftype="tabular">
                <assert_contents>
                    <has_n_columns n="8"/>
                    <has_line_matching expression="P04179\tp.Leu2_Gln24del\t.*\t(lost|weakened)\t.*"/>
                    <has_line_matching expression="P04179\tW2A\t.*reference_mismatch.*"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="1">
            <param name="fasta" value="queries.fasta" ftype="fasta"/>
            <conditional name="task">
                <param name="kind" value="starts"/>
                <param name="names" value="sp|P04179|SODM_HUMAN, P62072"/>
            </conditional>
            <output name="effects" ftype="tabular">
                <assert_contents>
                    <has_text text="M1=" n="2"/>
                    <has_text text="M1_I46del"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true" expect_exit_code="2">
            <param name="fasta" value="queries.fasta" ftype="fasta"/>
            <expand macro="assert_stderr" text="--variants: expected one argument"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

It says whether a change to a protein alters its import into mitochondria. **It predicts import, not disease**: a
variant that is ``unchanged`` here can still destroy the enzyme.

- *My own variants* are protein changes such as ``R10P``, ``p.Arg10Pro``, ``p.Leu2_Ala9del`` or ``p.Met1?``. Positions
  count from the first residue of your sequence, presequence included.
- A *scan* tries all 19 substitutions at each position of the presequence and a little beyond. *submito report* draws it
  as a heat map.
- *Starts* scores the protein as made from each methionine among its first 100 residues.

**Output**

One row for each change. ``p_presequence_reference`` and ``p_presequence_variant`` are the probability of a presequence
before and after, and ``p_mitochondrial_reference`` and ``p_mitochondrial_variant`` that of being mitochondrial. The
``effect`` is ``lost``, ``weakened``, ``unchanged``, ``strengthened`` or ``gained``. If it is empty, ``flags`` says why:
``reference_mismatch``, for one, means that your sequence has another residue at that position.

**Limits**

The model reads the two ends of a protein closely, so a change in the middle is nearly always ``unchanged``.
    ]]></help>
    <expand macro="citations">
        <expand macro="cite_models"/>
    </expand>
</tool>
