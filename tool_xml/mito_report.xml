<tool id="submito_report" name="submito report" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>with figures, from predictions, scans or metrics</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="preamble" executable="mito-report"/>
    <command detect_errors="exit_code"><![CDATA[
        #import shlex
        mito-report
        #if $predictions
            '$predictions'
        #end if
        #if $fasta
            --fasta '$fasta'
        #end if
        #if $explain
            --explain '$explain'
        #end if
        #if $regions
            --regions '$regions'
        #end if
        #if $scan
            --scan '$scan'
        #end if
        #for $evaluation in $evaluations
            --metrics
            #if $evaluation.metrics
                '$evaluation.metrics'
                --names=${shlex.quote(str($evaluation.caption or $evaluation.metrics.element_identifier))}
            #end if
        #end for
        #if $title
            --title=${shlex.quote(str($title))}
        #end if
        -o report.html
    ]]></command>
    <inputs>
        <param name="predictions" type="data" format="@TABLE@" optional="true" label="Predictions" help="The table from submito predict or submito train. Give this, a scan or metrics"/>
        <param argument="--fasta" type="data" format="@PROTEINS@" optional="true" label="Protein sequences" help="The same proteins, for their descriptions, hydropathy and charge"/>
        <param argument="--explain" type="data" format="npz" optional="true" label="Evidence" help="From the same run of submito predict"/>
        <param argument="--regions" type="data" format="@TABLE@" optional="true" label="Signals and membrane segments" help="The table from the same run; evidence holds them too"/>
        <param argument="--scan" type="data" format="@TABLE@" optional="true" label="Scan" help="From submito variants, to draw as a heat map"/>
        <repeat name="evaluations" title="Metrics" help="Several are shown side by side">
            <expand macro="one" name="metrics" format="@TABLE@" label="Metrics table" help="From submito evaluate"/>
            <expand macro="free_text" name="caption" optional="true" label="Name in the report" help="Leave empty for the dataset's name"/>
        </repeat>
        <expand macro="free_text" name="title" optional="true" label="Title" help="The heading of the page"/>
    </inputs>
    <outputs>
        <data name="report" format="html" from_work_dir="report.html"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="predictions" value="oof.tsv" ftype="tabular"/>
            <param name="fasta" value="training.fasta" ftype="fasta"/>
            <param name="title" value="-Zoë's &quot;run&quot; $(echo one) `echo two`"/>
            <output name="report" ftype="html">
                <assert_contents>
                    <has_text text="O82067"/>
                    <has_text_matching expression="-Zo(ë|&amp;#235;)\S+s \S+run\S+ \$\(echo one\) `echo two`"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="1">
            <repeat name="evaluations">
                <param name="metrics" value="metrics.tsv" ftype="tabular"/>
                <param name="caption" value="First try"/>
            </repeat>
            <repeat name="evaluations">
                <param name="metrics" value="metrics.tsv" ftype="tabular"/>
            </repeat>
            <output name="report" ftype="html">
                <assert_contents>
                    <has_text text="First try"/>
                    <has_text text="metrics.tsv"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

It makes one web page from the results of the other submito tools. The page needs no network, so you can download it
and send it to a colleague.

- **Predictions** give a summary and a table of proteins.
- **Protein sequences** add descriptions, hydropathy and charge.
- **Evidence** adds the residues that speak for each call and the most similar known proteins. To get it, set
  *Explain each call* in *submito predict* to *Yes, for submito report*.
- **Signals and membrane segments** add a diagram of each protein.
- A **scan** from *submito variants* becomes a heat map.
- **Metrics** from *submito evaluate* show how well one or several models did.

**If you see HTML source instead of a page**

Galaxy displays a tool's HTML only after an administrator has allowed that tool. Until then, download the dataset, unzip
it and open the page in your browser.
    ]]></help>
    <expand macro="citations"/>
</tool>
