<tool id="submito_features" name="submito features" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>of proteins, for training or prediction</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="preamble" executable="mito-features"/>
    <command detect_errors="exit_code"><![CDATA[
        mito-features '$fasta'
        #if $recipe.source == 'history'
            --recipe '$recipe.file'
        #else
            --recipe $recipe.source
        #end if
        #if $recipe.source != 'default' and $recipe.pssm
            --pssm '$recipe.pssm'
        #end if
        @THREADS@
        -o features.npz
    ]]></command>
    <inputs>
        <expand macro="fasta"/>
        <conditional name="recipe">
            <param name="source" type="select" label="Recipe">
                <expand macro="shipped_options"/>
            </param>
            <when value="default"/>
            <when value="deepmito">
                <expand macro="pssm"/>
            </when>
            <when value="pspcp">
                <expand macro="pssm"/>
            </when>
            <when value="history">
                <expand macro="recipe_file"/>
                <expand macro="pssm" optional="true"/>
            </when>
        </conditional>
    </inputs>
    <outputs>
        <data name="features" format="npz" from_work_dir="features.npz"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="fasta" value="queries.fasta" ftype="fasta"/>
            <conditional name="recipe">
                <param name="source" value="deepmito"/>
                <param name="pssm" value="profiles.npz" ftype="npz"/>
            </conditional>
            <expand macro="assert_npz" name="features"/>
            <expand macro="assert_stderr" text="3 records, with the features of the recipe deepmito"/>
        </test>
        <test expect_num_outputs="1">
            <param name="fasta" value="queries.fasta" ftype="fasta"/>
            <conditional name="recipe">
                <param name="source" value="history"/>
                <param name="file" value="recipe.yaml" ftype="yaml"/>
                <param name="pssm" value="profiles.npz" ftype="npz"/>
            </conditional>
            <expand macro="assert_npz" name="features"/>
            <expand macro="assert_stderr" text="3 records, with the features of the recipe tiny"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

It turns each protein into the numbers that a model learns from, for *submito train*. The output remembers its recipe.

You do not need this tool to predict: *submito predict* reads FASTA. It saves time only when several models with the
same features are to score the same proteins.

@RECIPE_HELP@
    ]]></help>
    <expand macro="citations">
        <expand macro="cite_models"/>
    </expand>
</tool>
