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
        #if str($recipe.source) not in ('default', 'svm') and $recipe.pssm
            --pssm '$recipe.pssm'
        #end if
        @THREADS@
        -o features.npz
    ]]></command>
    <inputs>
        <expand macro="fasta"/>
        <conditional name="recipe">
            <param name="source" type="select" label="Recipe">
                <expand macro="shipped_options">
                    <option value="svm">SVM (quicker; needs only the sequences)</option>
                </expand>
            </param>
            <when value="default"/>
            <when value="svm"/>
            <when value="deepmito">
                <expand macro="pssm"/>
            </when>
            <when value="pspcp">
                <expand macro="pssm"/>
            </when>
            <when value="history">
                <expand macro="recipe_file"/>
                <param argument="--pssm" type="data" format="npz" optional="true" label="Profiles" help="From submito profiles, if the recipe uses them"/>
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
        <test expect_num_outputs="1">
            <param name="fasta" value="queries.fasta" ftype="fasta"/>
            <conditional name="recipe">
                <param name="source" value="svm"/>
            </conditional>
            <expand macro="assert_npz" name="features"/>
            <expand macro="assert_stderr" text="3 records, with the features of the recipe svm"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

It prepares proteins for *submito train*. The output remembers its recipe.

You do not need this tool to predict: *submito predict* reads FASTA.

@RECIPE_HELP@
    ]]></help>
    <expand macro="citations">
        <expand macro="cite_models"/>
    </expand>
</tool>
