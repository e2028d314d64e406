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
        <xml name="details">
            <expand macro="organism"/>
            <param argument="--no-relatives" type="boolean" truevalue="--no-relatives" falsevalue="" label="Judge by the sequence alone" help="Ignores known proteins and their locations"/>
            <param argument="--regions" type="select" label="List signals and membrane segments" help="With their positions">
                <option value="none" selected="true">No</option>
                <option value="tsv">Yes, as a table</option>
                <option value="gff3">Yes, as GFF3</option>
            </param>
            <param argument="--mature" type="boolean" truevalue="--mature mature.fasta" falsevalue="" label="Write the mature sequences" help="Each protein without its cleaved signal"/>
            <param argument="--explain" type="select" label="Explain each call" help="Which residues speak for it, and the most similar known proteins">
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
        mito-predict @PROTEIN_FILES@
        #if $model.source == 'history'
            --model '$model.file'
        #else
            --model $model.source
        #end if
        #if $model.source != 'default'
            #set $profiles = $model.profiles
            #if $profiles.source == 'file'
                #if $profiles.pssm
                    --pssm '$profiles.pssm'
                #end if
            #elif $profiles.source != 'none'
                @DATABASE@
            #end if
        #end if
        #if str($model.source) in ('default', 'history')
            #if $model.organism != 'unknown'
                --organism $model.organism
            #end if
            $model.no_relatives
            #if $model.regions != 'none'
                --regions regions.$model.regions --regions-format $model.regions
            #end if
            $model.mature
            #if $model.explain != 'none'
                --explain evidence.$model.explain --explain-format $model.explain
            #end if
        #end if
        #if $screen.mode == 'assume'
            --assume-mitochondrial
        #elif str($screen.mito_threshold)
            --mito-threshold $screen.mito_threshold
        #end if
        $no_first_pass
        @THREADS@
        --format $format
        -o predictions.$format
    ]]></command>
    <inputs>
        <expand macro="proteins">
            <token name="option">
                <option value="features">A result of submito features</option>
            </token>
            <token name="case">
                <when value="features">
                    <expand macro="one" name="file" format="npz" label="Features" help="Made with the model's recipe"/>
                </when>
            </token>
        </expand>
        <conditional name="model">
            <param name="source" type="select" label="Model">
                <expand macro="shipped_options"/>
            </param>
            <when value="default">
                <expand macro="details"/>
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
                <expand macro="details"/>
            </when>
        </conditional>
        <conditional name="screen">
            <param name="mode" type="select" label="Are these proteins known to be mitochondrial?">
                <option value="model" selected="true">No: find out which are</option>
                <option value="assume">Yes: give every protein a compartment</option>
            </param>
            <when value="model">
                <param argument="--mito-threshold" type="float" optional="true" min="0" max="1" label="Lowest p_mitochondrial that counts as mitochondrial" help="Leave empty for the model's own. A lower value finds more mitochondrial proteins, and more false ones"/>
            </when>
            <when value="assume"/>
        </conditional>
        <param argument="--no-first-pass" type="boolean" truevalue="--no-first-pass" falsevalue="" checked="false" label="Also analyse clear negatives in full" help="Gives them compartment probabilities, membrane segments and evidence too, and takes much longer"/>
        <expand macro="prediction_format"/>
    </inputs>
    <outputs>
        <expand macro="prediction_outputs" choice="format"/>
        <expand macro="region_outputs" choice="model.get('regions')"/>
        <data name="mature" format="fasta" from_work_dir="mature.fasta" label="${tool.name} on ${on_string}: mature sequences">
            <filter>model.get('mature')</filter>
        </data>
        <data name="evidence_npz" format="npz" from_work_dir="evidence.npz" label="${tool.name} on ${on_string}: evidence">
            <filter>model.get('explain') == 'npz'</filter>
        </data>
        <expand macro="table" name="evidence" what="evidence table" columns="id,compartment,kind,position,name,label,value,end,organism">
            <filter>model.get('explain') == 'tsv'</filter>
        </expand>
    </outputs>
    <tests>
        <!-- The default model on compressed input. At threshold 0, no call depends on the screen's numbers. -->
        <test expect_num_outputs="4">
            <conditional name="proteins">
                <param name="kind" value="sequences"/>
                <param name="file" value="queries.fasta.gz" ftype="fasta.gz"/>
            </conditional>
            <conditional name="model">
                <param name="source" value="default"/>
                <param name="organism" value="non-plant"/>
                <param name="regions" value="tsv"/>
                <param name="mature" value="true"/>
                <param name="explain" value="tsv"/>
            </conditional>
            <conditional name="screen">
                <param name="mode" value="model"/>
                <param name="mito_threshold" value="0"/>
            </conditional>
            <output name="predictions" ftype="tabular">
                <metadata name="column_names" value="@PREDICTION_COLUMNS@"/>
                <assert_contents>
                    <has_n_lines n="4"/>
                    <has_n_columns n="26"/>
                    <has_line_matching expression="sp\|P04179\|SODM_HUMAN\t222\t\w+\tGO:\d+(\t[01]\.\d{4}){6}\t.*\tdefault:.*\tpresequence\t.*"/>
                </assert_contents>
            </output>
            <output name="regions" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="sp\|P04179\|SODM_HUMAN\tpresequence\t1\t\d+\t.*"/>
                </assert_contents>
            </output>
            <output name="mature" ftype="fasta">
                <assert_contents>
                    <has_text text="&gt;" n="3"/>
                    <not_has_text text="MLSRAVCG"/>
                </assert_contents>
            </output>
            <output name="evidence" ftype="tabular">
                <assert_contents>
                    <has_n_columns n="9"/>
                    <has_text_matching expression="\tresidue\t" min="100"/>
                </assert_contents>
            </output>
            <assert_command>
                <has_text text="--mito-threshold 0"/>
                <has_text text="--organism non-plant"/>
            </assert_command>
        </test>
        <!-- A table of sequences and a second file, with the model's own threshold -->
        <test expect_num_outputs="2">
            <conditional name="proteins">
                <param name="kind" value="other"/>
                <param name="file" value="uniprot.tsv" ftype="tabular"/>
                <param name="more" value="queries.fasta" ftype="fasta"/>
            </conditional>
            <conditional name="model">
                <param name="source" value="default"/>
                <param name="no_relatives" value="true"/>
                <param name="regions" value="gff3"/>
            </conditional>
            <output name="predictions" ftype="tabular">
                <assert_contents>
                    <has_text text="+no-relatives" n="43"/>
                </assert_contents>
            </output>
            <output name="regions_gff3" ftype="gff3">
                <assert_contents>
                    <has_text_matching expression="SODM_HUMAN\tsubmito-tools\tmitochondrial_targeting_signal\t1\t"/>
                </assert_contents>
            </output>
            <assert_command>
                <not_has_text text="--mito-threshold"/>
            </assert_command>
        </test>
        <test expect_num_outputs="1">
            <conditional name="proteins">
                <param name="kind" value="features"/>
                <param name="file" value="features.npz" ftype="npz"/>
            </conditional>
            <conditional name="model">
                <param name="source" value="history"/>
                <param name="file" value="model.zip" ftype="zip"/>
            </conditional>
            <output name="predictions" ftype="tabular">
                <assert_contents>
                    <has_text text="tiny:" n="40"/>
                </assert_contents>
            </output>
        </test>
        <!-- A model from the history that searches the server's database -->
        <test expect_num_outputs="1">
            <conditional name="proteins">
                <param name="kind" value="sequences"/>
                <param name="file" value="queries.fasta" ftype="fasta"/>
            </conditional>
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
            <conditional name="proteins">
                <param name="kind" value="sequences"/>
                <param name="file" value="queries.fasta" ftype="fasta"/>
            </conditional>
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
            <conditional name="proteins">
                <param name="kind" value="sequences"/>
                <param name="file" value="nucleotides.fasta" ftype="fasta"/>
            </conditional>
            <expand macro="assert_stderr" text="translate them to proteins first"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

For each protein, it predicts whether it is mitochondrial and, if so, whether it is in the outer membrane, the inner
membrane, the intermembrane space or the matrix. Give it a few proteins or a whole proteome, and keep the defaults.
*submito report* turns the result into a page with figures.

The default model judges by a protein's sorting signals and by where its known relatives are. It needs no database. The
DeepMito and SubMito-PSPCP methods are our re-implementations of the published ones; they first search a protein
database, which takes far longer.

Besides FASTA, it reads GenPept, PIR, UniProt text, Clustal and Stockholm, a table with a ``sequence`` column, and a zip
archive such as NCBI Datasets'.

**Output**

One row for each input record, in the same order. A model leaves empty the columns that it cannot fill.

====================== =====================================================================================
Column                 Meaning
====================== =====================================================================================
id, gene, length       From the header, and the number of residues
compartment            One of the four, or ``not_mitochondrial``. Empty if the record could not be scored
confidence             The probability that the whole call is right
candidates             The fewest calls that hold the truth nine times in ten, best first
basis                  What decided: ``known`` (this very protein is curated), ``relatives`` or ``sequence``
signal                 ``presequence``, ``plastid_transit``, ``signal_peptide`` or ``none``
p_presequence          The probability of a mitochondrial presequence, from the sequence alone
cleavage_site          The signal's last residue
membrane, helices      How it sits in a membrane, and its number of membrane helices
known_location         What UniProt says of this very sequence
relative               Its closest relative of known location
relative_identity      That relative's identity to it, from 0 to 1
relative_location      Where that relative is
p_mitochondrial        The probability that it is mitochondrial at all
threshold              The least p_mitochondrial that counted as mitochondrial
p_outer_membrane       The probability of this compartment, *if* the protein is mitochondrial
p_inner_membrane       Likewise
p_intermembrane_space  Likewise
p_matrix               Likewise
score                  The called compartment's probability, or that of not being mitochondrial
go_term                The compartment's Gene Ontology term
flags                  Reasons for caution; see below
model                  The model's name and checksum, and the options that changed its calls
====================== =====================================================================================

A high ``p_matrix`` beside a low ``p_mitochondrial`` does not put a protein in the matrix. Proteins that a quick first
pass finds clearly not mitochondrial have no compartment probabilities.

**Signals and membrane segments** have a row each, with their first and last residues. They and the **mature
sequences** need a model of the default recipe.

**Flags**

- ``uncertain``: the confidence is low. Look at ``candidates``.
- ``signal_missing``: its relatives have a presequence and it has none, as in a fragment or a short isoform.
- ``contradicts_known``: the call differs from ``known_location``.
- ``in_training``: the model was trained on this sequence, so the call is no independent evidence.
- ``no_initial_methionine``, ``internal_stop``, ``many_unknown``: the sequence may be incomplete or wrong.
- ``short``: it has under 20 residues. Under 15, there is no call.
- ``below_threshold``: it has a compartment only because you said that all proteins are mitochondrial.
- ``no_profile``: the database search found no relative.
- ``duplicate_id``: another record has the same id.
- ``empty``, ``nucleotide``, ``all_unknown``, ``decoy``: it is no real protein sequence and was not scored.

**Limits**

- Many targeting signals lie at the N-terminus, so fragments and mature forms are unreliable.
- Outer-membrane and intermembrane-space proteins often have no presequence and are missed most often.
- A protein that lives in several places gets one call.
    ]]></help>
    <expand macro="citations">
        <expand macro="cite_models"/>
    </expand>
</tool>
