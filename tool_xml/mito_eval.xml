<tool id="submito_eval" name="submito evaluate" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>predictions against known compartments</description>
    <macros>
        <import>macros.xml</import>
        <xml name="sources">
            <option value="history">Predictions from the history</option>
            <option value="default">The default model's out-of-fold predictions</option>
        </xml>
    </macros>
    <expand macro="preamble" executable="mito-eval"/>
    <command detect_errors="exit_code"><![CDATA[
        #import shlex
        mito-eval
        #if $scored.source == 'default'
            default
        #elif $scored.predictions
            '$scored.predictions'
            #if $scored.regions
                --regions '$scored.regions'
            #end if
        #end if
        @LABELS@
        #if $folds
            --folds '$folds'
        #end if
        #if $compare.source == 'default'
            --compare default
        #elif $compare.source == 'history'
            ## With nothing chosen, the option lacks its value and is refused.
            --compare
            #if $compare.predictions
                '$compare.predictions'
            #end if
        #end if
        #if len($groups)
            --by
            #for $group in $groups
                ${shlex.quote(str($group.column))}
            #end for
        #end if
        $advanced.subset
        #if $advanced.model
            --model '$advanced.model'
        #end if
        --bootstrap $advanced.bootstrap
        --prevalence $advanced.prevalence
        --seed $advanced.seed
        -o metrics.tsv
    ]]></command>
    <inputs>
        <conditional name="scored">
            <param name="source" type="select" label="What to score">
                <expand macro="sources"/>
            </param>
            <when value="history">
                <expand macro="one" name="predictions" format="@TABLE@" label="Predictions" help="From submito predict or submito train, or any table with the columns id and compartment"/>
                <param argument="--regions" type="data" format="@TABLE@" optional="true" label="Signals and membrane segments" help="From the same run, to score membrane helices"/>
            </when>
            <when value="default"/>
        </conditional>
        <expand macro="labels"/>
        <param argument="--folds" type="data" format="@TABLE@" optional="true" label="Folds" help="Give them with out-of-fold predictions, so that the intervals allow for homologues"/>
        <conditional name="compare">
            <param name="source" type="select" label="Compare with" help="Scores the proteins that both have, and gives the differences">
                <option value="none" selected="true">Nothing</option>
                <expand macro="sources"/>
            </param>
            <when value="none"/>
            <when value="history">
                <expand macro="one" name="predictions" format="@TABLE@" label="The other predictions" help="For the same ids"/>
            </when>
            <when value="default"/>
        </conditional>
        <repeat name="groups" title="Grouping" help="Also score each value of a column in the table of known compartments">
            <expand macro="free_text" name="column" optional="false" label="Column heading" help="Such as kingdom">
                <validator type="regex" message="Give a column heading that does not start with a hyphen">[^-]</validator>
            </expand>
        </repeat>
        <section name="advanced" title="Advanced options">
            <param argument="--subset" type="boolean" truevalue="--subset" falsevalue="" label="Allow labelled proteins that have no prediction"/>
            <param argument="--model" type="data" format="zip" optional="true" label="Score this model's training proteins apart" help="Those flagged in_training always are"/>
            <param argument="--bootstrap" type="integer" value="1000" min="0" max="100000" label="Bootstrap replicates for the intervals"/>
            <param argument="--prevalence" type="float" value="0.13" min="0" max="1" label="Mitochondrial share of a proteome" help="For proteome_precision; 0.13 is that of yeast"/>
            <expand macro="seed"/>
        </section>
    </inputs>
    <outputs>
        <expand macro="table" name="metrics" what="metrics" columns="group,metric,class,value,ci_low,ci_high,n"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <conditional name="scored">
                <param name="source" value="history"/>
                <param name="predictions" value="oof.tsv" ftype="tabular"/>
            </conditional>
            <param name="labels" value="training.tsv" ftype="tabular"/>
            <param name="folds" value="folds.tsv" ftype="tabular"/>
            <conditional name="compare">
                <param name="source" value="history"/>
                <param name="predictions" value="oof.tsv" ftype="tabular"/>
            </conditional>
            <repeat name="groups">
                <param name="column" value="size"/>
            </repeat>
            <output name="metrics" ftype="tabular">
                <assert_contents>
                    <has_n_columns n="7"/>
                    <has_line_matching expression="all\tgcc\t(\t0\.\d{4}){3}\t32"/>
                    <has_line_matching expression="all\tdifference_accuracy\t\t0\.0000\t.*"/>
                    <has_line_matching expression="small\taccuracy\t.*"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="1">
            <conditional name="scored">
                <param name="source" value="history"/>
                <param name="predictions" value="first_half.tsv" ftype="tabular"/>
            </conditional>
            <param name="labels" value="training.tsv" ftype="tabular"/>
            <section name="advanced">
                <param name="subset" value="true"/>
                <param name="model" value="model.zip" ftype="zip"/>
                <param name="bootstrap" value="0"/>
            </section>
            <output name="metrics" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="in_training\taccuracy\t\t[\d.]+\t\t\t20"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <conditional name="scored">
                <param name="source" value="history"/>
                <param name="predictions" value="oof.tsv" ftype="tabular"/>
            </conditional>
            <param name="labels" value="training.tsv" ftype="tabular"/>
            <repeat name="groups">
                <param name="column" value="' $(echo one) '"/>
            </repeat>
            <assert_stderr>
                <has_text_matching expression="the labels have no column .*\$\(echo one\)"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

It compares predictions with known compartments, and gives each figure a 95% interval. *submito report* draws the result.

@LABELS_HELP@

**Output**

One figure a row: its ``group`` (``all``, or a value of a grouping column), ``metric``, ``class`` (empty for an overall
figure), ``value``, the interval ``ci_low`` to ``ci_high``, and the number of proteins ``n``. The main metrics are:

============================ =====================================================================================
Metric                       Meaning
============================ =====================================================================================
call_accuracy                The share of whole calls, a compartment or not mitochondrial, that are right
accuracy                     The share of mitochondrial proteins put in the right compartment
gcc                          Generalized correlation between called and known compartments, from 0 to 1
mcc                          Matthews correlation for one compartment: 0 is chance, 1 is perfect
precision, recall            The share of a compartment's calls that are right, and of its proteins that are found
confusion                    The number of proteins for each pair known>called
screen_recall                The share of mitochondrial proteins that are recognized as mitochondrial
screen_false_positive_rate   The share of other proteins that are called mitochondrial
proteome_precision           The expected share of right "mitochondrial" calls in a whole proteome
calibration_error            The mean gap between confidence and accuracy
candidates_coverage          How often the candidates hold the truth
signal_f1, cleavage_exact    How well signals and their ends are found, if the labels have them
helix_recall                 The share of membrane helices that are found, if the labels have segments
other_NAME, difference_NAME  In a comparison, the other table's figure, and the first minus the other
proteins                     How many proteins were scored, and how many were left out and why
============================ =====================================================================================

**Limits**

- Proteins that the model was trained on, or nearly identical ones, are scored apart, in the groups ``in_training`` and
  ``near_training``. For a fair figure on new families, evaluate out-of-fold predictions from *submito train*.
- A mitochondrial protein that is called ``not_mitochondrial`` counts as having no compartment. To judge compartments
  alone, tell *submito predict* that the proteins are known to be mitochondrial.
    ]]></help>
    <expand macro="citations"/>
</tool>
