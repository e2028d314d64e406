<tool id="submito_predict" name="submito predict" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>mitochondrial proteins and their compartment</description>
    <macros>
        <import>macros.xml</import>
        <xml name="profiles">
            <conditional name="profiles">
                <param name="source" type="select" label="Profiles">
                    <yield name="first"/>
                    <expand macro="database_options"/>
                    <option value="file">Use profiles from the history</option>
                    <yield name="last"/>
                </param>
                <expand macro="database_cases"/>
                <when value="file">
                    <expand macro="pssm"/>
                </when>
                <when value="none"/>
            </conditional>
        </xml>
        <xml name="published_method" tokens="name">
            <when value="@NAME@">
                <expand macro="profiles">
                    <token name="last">
                        <option value="none">None: the input is a features file</option>
                    </token>
                </expand>
            </when>
        </xml>
        <xml name="explain" token_help="">
            <param argument="--explain" type="select" label="Explain each call" help="Which residues speak for it, and the most similar known proteins@HELP@">
                <option value="none" selected="true">No</option>
                <option value="npz">Yes, for submito report</option>
                <option value="tsv">Yes, as a table</option>
            </param>
        </xml>
    </macros>
    <expand macro="preamble" executable="mito-predict">
        <edam_operations>
            <edam_operation>operation_2489</edam_operation>
        </edam_operations>
    </expand>
    <command detect_errors="exit_code"><![CDATA[
        mito-predict '$input'
        #if $model.source == 'history'
            --model '$model.file'
        #else
            --model $model.source
        #end if
        #if $model.source != 'default'
            #set $profiles = $model.profiles
            #if $profiles.source == 'file'
                --pssm '$profiles.pssm'
            #elif $profiles.source != 'none'
                @DATABASE@
            #end if
        #end if
        #if str($model.source) in ('default', 'history') and $model.explain != 'none'
            --explain evidence.$model.explain
        #end if
        #if $screen.mode == 'assume'
            --assume-mitochondrial
        #elif $screen.mode == 'threshold'
            --mito-threshold $screen.mito_threshold
        #end if
        $no_first_pass
        @THREADS@
        --format $format
        -o predictions.$format
    ]]></command>
    <inputs>
        <param name="input" type="data" format="@FASTA@,npz" label="Protein sequences" help="FASTA with full-length proteins, or the output of submito features"/>
        <conditional name="model">
            <param name="source" type="select" label="Model">
                <expand macro="shipped_options"/>
            </param>
            <when value="default">
                <expand macro="explain"/>
            </when>
            <expand macro="published_method" name="deepmito"/>
            <expand macro="published_method" name="pspcp"/>
            <when value="history">
                <param name="file" type="data" format="zip" label="Model file" help="From submito train"/>
                <expand macro="profiles">
                    <token name="first">
                        <option value="none">None: the model uses none, or the input is a features file</option>
                    </token>
                </expand>
                <expand macro="explain" help=". Only for models on the default recipe's kind of features"/>
            </when>
        </conditional>
        <conditional name="screen">
            <param name="mode" type="select" label="Are these proteins known to be mitochondrial?">
                <option value="model" selected="true">No: find out which are</option>
                <option value="threshold">No: find out which are, with my own threshold</option>
                <option value="assume">Yes: give every protein a compartment</option>
            </param>
            <when value="model"/>
            <when value="threshold">
                <param argument="--mito-threshold" type="float" value="0.5" min="0" max="1" label="Lowest p_mitochondrial that counts as mitochondrial" help="A lower value finds more mitochondrial proteins, and more false ones"/>
            </when>
            <when value="assume"/>
        </conditional>
        <param argument="--no-first-pass" type="boolean" truevalue="--no-first-pass" falsevalue="" checked="false" label="Also analyse clear negatives in full" help="Gives them compartment probabilities and explanations too, and takes about twice as long"/>
        <expand macro="prediction_format"/>
    </inputs>
    <outputs>
        <expand macro="prediction_outputs" choice="format"/>
        <data name="evidence_npz" format="npz" from_work_dir="evidence.npz" label="${tool.name} on ${on_string}: evidence">
            <filter>model.get('explain') == 'npz'</filter>
        </data>
        <expand macro="table" name="evidence" what="evidence table" columns="id,compartment,kind,position,name,label,value">
            <filter>model.get('explain') == 'tsv'</filter>
        </expand>
    </outputs>
    <tests>
        <!-- The default model on compressed input. At threshold 0, no call depends on the screen's numbers. -->
        <test expect_num_outputs="2">
            <param name="input" value="queries.fasta.gz" ftype="fasta.gz"/>
            <conditional name="model">
                <param name="source" value="default"/>
                <param name="explain" value="tsv"/>
            </conditional>
            <conditional name="screen">
                <param name="mode" value="threshold"/>
                <param name="mito_threshold" value="0"/>
            </conditional>
            <output name="predictions" ftype="tabular">
                <metadata name="column_names" value="@PREDICTION_COLUMNS@"/>
                <assert_contents>
                    <has_n_lines n="4"/>
                    <has_n_columns n="12"/>
                    <has_line_matching expression="sp\|P04179\|SODM_HUMAN\t222\t\w+\tGO:\d+(\t[01]\.\d{4}){6}\t.*\tdefault:\w+"/>
                </assert_contents>
            </output>
            <output name="evidence" ftype="tabular">
                <assert_contents>
                    <has_n_columns n="9"/>
                    <has_text_matching expression="\tresidue\t" n="465"/>
                </assert_contents>
            </output>
            <assert_command>
                <has_text text="--mito-threshold 0"/>
            </assert_command>
        </test>
        <!-- A model from the history that searches the server's database -->
        <test expect_num_outputs="1">
            <param name="input" value="queries.fasta" ftype="fasta"/>
            <conditional name="model">
                <param name="source" value="history"/>
                <param name="file" value="model.zip" ftype="zip"/>
                <conditional name="profiles">
                    <param name="source" value="cached"/>
                    <param name="database" value="test"/>
                    <section name="settings">
                        <param name="search" value="exact"/>
                    </section>
                </conditional>
            </conditional>
            <param name="format" value="gff3"/>
            <output name="predictions_gff3" ftype="gff3">
                <assert_contents>
                    <has_text_matching expression="\tsubmito-tools\tMitochondrion " n="3"/>
                    <not_has_text text="no_profile"/>
                </assert_contents>
            </output>
        </test>
        <!-- Ready-made profiles -->
        <test expect_num_outputs="1">
            <param name="input" value="queries.fasta" ftype="fasta"/>
            <conditional name="model">
                <param name="source" value="history"/>
                <param name="file" value="model.zip" ftype="zip"/>
                <conditional name="profiles">
                    <param name="source" value="file"/>
                    <param name="pssm" value="profiles.npz" ftype="npz"/>
                </conditional>
            </conditional>
            <conditional name="screen">
                <param name="mode" value="assume"/>
            </conditional>
            <param name="format" value="json"/>
            <output name="predictions_json" ftype="json">
                <assert_contents>
                    <has_json_property_with_text property="accession" text="sp|P62072|TIM10_HUMAN"/>
                    <has_text text="tiny:" n="3"/>
                </assert_contents>
            </output>
            <assert_command>
                <has_text text="--assume-mitochondrial"/>
            </assert_command>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <param name="input" value="nucleotides.fasta" ftype="fasta"/>
            <expand macro="assert_stderr" text="translate them to proteins first"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

For each protein, it predicts whether it is mitochondrial and, if so, whether it is in the outer membrane, the inner
membrane, the intermembrane space or the matrix. Give it a few proteins or a whole proteome, and keep the defaults.
*submito report* turns the result into a page with figures.

The default model reads only the sequence. The DeepMito and SubMito-PSPCP methods are our re-implementations of the
published ones; they first search a protein database, which takes far longer.

**Output**

One row for each input record, in the same order.

================================= ===========================================================================================
Column                            Meaning
================================= ===========================================================================================
id, length                        The first word of the FASTA header, and the number of residues
compartment                       One of the four, or ``not_mitochondrial``. Empty if the record could not be scored
go_term                           The compartment's Gene Ontology term
score                             The probability of the call, from 0 to 1
p_mitochondrial                   The probability that the protein is mitochondrial at all
p_outer_membrane … p_matrix       The probability of each compartment, *if* the protein is mitochondrial
flags                             Reasons for caution; see below
model                             The name and checksum of the model
================================= ===========================================================================================

A high ``p_matrix`` beside a low ``p_mitochondrial`` does not put a protein in the matrix. Proteins that a quick first
pass finds clearly not mitochondrial have no compartment probabilities.

**Flags**

- ``uncertain``: the compartment's probability is below 0.8. Such calls are often wrong.
- ``in_training``: the model was trained on this sequence, so the call is recall, not new evidence.
- ``no_initial_methionine``, ``short``, ``internal_stop``, ``many_unknown``: the sequence may be incomplete or wrong.
- ``below_threshold``: it has a compartment only because you said that all proteins are mitochondrial.
- ``no_profile``: the database search found no relative.
- ``duplicate_id``: another record has the same id.
- ``empty``, ``nucleotide``, ``all_unknown``: it is no protein sequence and was not scored.

**Limits**

- Many targeting signals lie at the N-terminus, so fragments and mature forms are unreliable.
- Outer-membrane and intermembrane-space proteins often have no presequence and are missed most often.
- A protein that lives in several places gets one call.
- The default model reads only the two ends of a long protein.
    ]]></help>
    <expand macro="citations">
        <expand macro="cite_models"/>
    </expand>
</tool>
