<tool id="submito_train" name="submito train" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>a model on your own proteins, and cross-validate it</description>
    <macros>
        <import>macros.xml</import>
        <xml name="folds">
            <expand macro="one" name="folds" format="@TABLE@" label="Folds" help="From submito folds, for the same proteins"/>
            <param argument="--oof-regions" type="boolean" truevalue="--oof-regions regions.tsv" falsevalue="" label="List out-of-fold signals and membrane segments" help="For submito evaluate, to score helices. Only the default recipe finds any"/>
            <param argument="--oof-organism" type="boolean" truevalue="--oof-organism with_organism.tsv" falsevalue="" label="Also predict with the organism known" help="From the column kingdom of the known compartments"/>
            <param argument="--share-heads" type="boolean" truevalue="--share-heads" falsevalue="" label="Learn signals and membrane segments once for all folds" help="Quicker. They are then learnt only from proteins that no fold tests or bars"/>
        </xml>
    </macros>
    <expand macro="preamble" executable="mito-train"/>
    <command detect_errors="exit_code"><![CDATA[
        mito-train
        #for $file in $features
            '$file'
        #end for
        @LABELS@
        #if $other_depths
            --other-depths
            #for $file in $other_depths
                '$file'
            #end for
        #end if
        #if $recipe.source == 'history'
            --recipe '$recipe.file'
        #end if
        #if $goal.make != 'model'
            #if $goal.folds
                --folds '$goal.folds'
            #end if
            --oof oof.tsv
            $goal.oof_regions
            $goal.oof_organism
            $goal.share_heads
        #end if
        #if $goal.make != 'validation'
            -o model.zip
        #end if
        --seed $seed
        @THREADS@
    ]]></command>
    <inputs>
        <expand macro="some" name="features" format="npz" label="Features" help="From submito features; several must share a recipe"/>
        <expand macro="labels"/>
        <param argument="--other-depths" type="data" format="npz" multiple="true" optional="true" label="The same proteins' features from other databases" help="For recipes that use profiles. The model then depends less on the size of one database"/>
        <conditional name="goal">
            <param name="make" type="select" label="What to make">
                <option value="both" selected="true">A model and its cross-validation</option>
                <option value="model">Only a model</option>
                <option value="validation">Only a cross-validation</option>
            </param>
            <when value="both">
                <expand macro="folds"/>
            </when>
            <when value="model"/>
            <when value="validation">
                <expand macro="folds"/>
            </when>
        </conditional>
        <conditional name="recipe">
            <param name="source" type="select" label="Recipe">
                <option value="features" selected="true">The one that the features were made with</option>
                <option value="history">Another, from the history</option>
            </param>
            <when value="features"/>
            <when value="history">
                <expand macro="recipe_file"/>
            </when>
        </conditional>
        <expand macro="seed"/>
    </inputs>
    <outputs>
        <data name="model" format="zip" from_work_dir="model.zip" label="${tool.name} on ${on_string}: model">
            <filter>goal['make'] != 'validation'</filter>
        </data>
        <expand macro="table" name="oof" what="out-of-fold predictions" columns="@PREDICTION_COLUMNS@">
            <filter>goal['make'] != 'model'</filter>
        </expand>
        <expand macro="table" name="with_organism" what="out-of-fold predictions with the organism known" columns="@PREDICTION_COLUMNS@">
            <filter>goal.get('oof_organism')</filter>
        </expand>
        <expand macro="regions" what="out-of-fold signals and membrane segments">
            <filter>goal.get('oof_regions')</filter>
        </expand>
    </outputs>
    <tests>
        <test expect_num_outputs="3">
            <param name="features" value="features.npz" ftype="npz"/>
            <param name="labels" value="training.tsv" ftype="tabular"/>
            <conditional name="goal">
                <param name="make" value="validation"/>
                <param name="folds" value="folds.tsv" ftype="tabular"/>
                <param name="oof_regions" value="true"/>
                <param name="oof_organism" value="true"/>
                <param name="share_heads" value="true"/>
            </conditional>
            <output name="with_organism" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="41"/>
                </assert_contents>
            </output>
            <output name="regions" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="id\tkind\tstart\tend\tscore"/>
                </assert_contents>
            </output>
            <output name="oof" ftype="tabular">
                <assert_contents>
                    <has_n_columns n="26"/>
                    <has_text text="tiny:out-of-fold" n="40"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="1">
            <param name="features" value="features.npz" ftype="npz"/>
            <param name="labels" value="training.tsv" ftype="tabular"/>
            <conditional name="goal">
                <param name="make" value="model"/>
            </conditional>
            <conditional name="recipe">
                <param name="source" value="history"/>
                <param name="file" value="recipe.yaml" ftype="yaml"/>
            </conditional>
            <param name="other_depths" value="features.npz" ftype="npz"/>
            <param name="seed" value="7"/>
            <output name="model" ftype="zip">
                <assert_contents>
                    <has_archive_member path="card.yaml">
                        <has_line line="seed: 7"/>
                    </has_archive_member>
                    <has_archive_member path="compartments-0.onnx"/>
                </assert_contents>
            </output>
            <assert_command>
                <has_text text="--recipe"/>
                <has_text text="--other-depths"/>
            </assert_command>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

It trains a model on proteins whose compartments you know. Use the model in *submito predict*, under *Model: From the
history*. To learn which proteins are mitochondrial, it needs at least 30 that are and 30 labelled
``not_mitochondrial``; with fewer, it leaves that question to the default model. It never predicts a compartment that
the labels lack.

With folds, it also predicts each protein with a model that has not seen it. These **out-of-fold predictions** have the
columns of *submito predict*; *submito evaluate* turns them into an estimate of how well the model does on new proteins.

@LABELS_HELP@

@RECIPE_HELP@

**Limits**

- Every protein in the features needs a label.
- A few dozen proteins are enough to try the tools, but far too few for a useful model.
    ]]></help>
    <expand macro="citations">
        <expand macro="cite_models"/>
        <expand macro="cite_mmseqs"/>
    </expand>
</tool>
