<macros>
    <token name="@TOOL_VERSION@">0.3.0</token>
    <token name="@VERSION_SUFFIX@">0</token>
    <token name="@PROFILE@">25.0</token>

    <!-- The same for every tool, so that a server needs one environment. -->
    <xml name="preamble" tokens="executable">
        <edam_topics>
            <edam_topic>topic_0140</edam_topic>
        </edam_topics>
        <yield/>
        <requirements>
            <requirement type="package" version="@TOOL_VERSION@">submito-tools</requirement>
            <container type="docker">submito-tools-full:@TOOL_VERSION@</container>
        </requirements>
        <version_command>@EXECUTABLE@ --version</version_command>
    </xml>

    <!-- Command lines -->

    <token name="@THREADS@">--threads "\${GALAXY_SLOTS:-1}"</token>
    <token name="@PROTEIN_FILES@"><![CDATA[
        #if $proteins.file
            '$proteins.file'
        #end if
        #if $proteins.kind != 'features' and $proteins.more
            #for $file in $proteins.more
                '$file'
            #end for
        #end if
    ]]></token>
    <token name="@LABELS@"><![CDATA[
        --labels
        #for $table in $labels
            '$table'
        #end for
    ]]></token>
    <!-- Users' databases are indexed inside the job; only the administrator's may go into a shared cache. -->
    <token name="@DATABASE@"><![CDATA[
        #if $profiles.source == 'cached'
            --db '$profiles.database.fields.path'
            --cache "\${SUBMITO_CACHE:-cache}"
        #elif $profiles.database
            #if $profiles.database.is_of_type('blastdbp')
                --db '$profiles.database.extra_files_path/blastdb'
            #else
                --db '$profiles.database'
            #end if
            --cache cache
        #end if
        --search $profiles.settings.search
        --iterations $profiles.settings.iterations
        --evalue $profiles.settings.evalue
        --max-hits $profiles.settings.max_hits
    ]]></token>

    <!-- Inputs -->

    <token name="@FASTA@">fasta,fasta.gz</token>
    <token name="@SEQUENCES@">@FASTA@,genbank,genbank.gz,pir,swiss,clustal,stockholm</token>
    <token name="@TABLE@">tabular,tsv,csv,xlsx</token>
    <token name="@PROTEINS@">@SEQUENCES@,@TABLE@,zip</token>

    <!--
    Galaxy fills a required input with the newest dataset of its type, and labels, folds and predictions all have one
    type. Only an optional input opens empty. Galaxy itself can insist on `some`; for `one`, the executable does.
    -->
    <xml name="one" tokens="name,format,label,help">
        <param name="@NAME@" type="data" format="@FORMAT@" optional="true" label="@LABEL@" help="Required. @HELP@"/>
    </xml>
    <xml name="some" tokens="name,format,label,help">
        <param name="@NAME@" type="data" format="@FORMAT@" multiple="true" optional="true" min="1" label="@LABEL@" help="Required. @HELP@">
            <yield/>
        </param>
    </xml>

    <xml name="fasta" token_label="Protein sequences" token_help="">
        <param name="fasta" type="data" format="@SEQUENCES@" label="@LABEL@" help="@HELP@"/>
    </xml>
    <!-- Tables and archives are a choice of their own, so that the form does not offer the newest one as proteins. -->
    <xml name="proteins">
        <conditional name="proteins">
            <param name="kind" type="select" label="The proteins are in">
                <option value="sequences" selected="true">A sequence file, such as FASTA</option>
                <option value="other">A table, workbook or zip archive</option>
                <yield name="option"/>
            </param>
            <when value="sequences">
                <param name="file" type="data" format="@SEQUENCES@" label="Protein sequences" help="Full-length proteins, from one to a whole proteome"/>
                <expand macro="more_proteins"/>
            </when>
            <when value="other">
                <expand macro="one" name="file" format="@TABLE@,zip" label="Protein sequences" help="A table needs the columns id and sequence"/>
                <expand macro="more_proteins"/>
            </when>
            <yield name="case"/>
        </conditional>
    </xml>
    <xml name="more_proteins">
        <param name="more" type="data" format="@PROTEINS@" multiple="true" optional="true" label="Further proteins" help="They follow the first in the same result"/>
    </xml>
    <xml name="labels">
        <expand macro="some" name="labels" format="@TABLE@" label="Known compartments" help="One or more tables with the columns id and compartment">
            <!-- Predictions scored against themselves would look perfect. -->
            <validator type="expression" message="These are predictions. Choose the table of known compartments">'p_matrix' not in (value.metadata.column_names or [])</validator>
        </expand>
    </xml>
    <xml name="organism">
        <param argument="--organism" type="select" label="Organism">
            <option value="unknown" selected="true">Any or unknown</option>
            <option value="plant">Has plastids: plants and algae</option>
            <option value="non-plant">Has no plastids, such as animals and fungi</option>
        </param>
    </xml>
    <xml name="seed">
        <param argument="--seed" type="integer" value="0" min="0" label="Random seed" help="The same seed gives the same result"/>
    </xml>
    <!-- Galaxy's own sanitizer would garble quotes and accents. Commands must pass these through shlex.quote. -->
    <xml name="free_text" tokens="name,label,help,optional">
        <param name="@NAME@" type="text" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
            <sanitizer sanitize="false"/>
            <yield/>
        </param>
    </xml>
    <xml name="prediction_format">
        <param argument="--format" type="select" label="Output format" help="GFF3 and JSON follow DeepMito's layout. The report and evaluation tools read only the table">
            <option value="tsv" selected="true">Table</option>
            <option value="gff3">GFF3</option>
            <option value="json">JSON</option>
        </param>
    </xml>
    <xml name="shipped_options">
        <option value="default">Default (needs only the sequences)</option>
        <yield/>
        <option value="deepmito">DeepMito method (needs profiles)</option>
        <option value="pspcp">SubMito-PSPCP method (needs profiles)</option>
        <option value="history">From the history</option>
    </xml>
    <xml name="recipe_file">
        <param name="file" type="data" format="yaml" label="Recipe file"/>
    </xml>
    <xml name="pssm">
        <expand macro="one" name="pssm" format="npz" label="Profiles" help="From submito profiles, for the same proteins"/>
    </xml>

    <xml name="database_options">
        <option value="cached">Search a database on this server</option>
        <option value="history">Search a database in the history</option>
    </xml>
    <xml name="database_cases">
        <when value="cached">
            <param name="database" type="select" label="Protein database">
                <options from_data_table="blastdb_p">
                    <validator type="no_options" message="This server has no protein database. Use one from your history, or ask the administrator"/>
                </options>
            </param>
            <expand macro="search_settings"/>
        </when>
        <when value="history">
            <expand macro="one" name="database" format="@FASTA@,blastdbp" label="Protein database" help="A large collection such as Swiss-Prot, as FASTA or a BLAST database. Every job indexes it anew"/>
            <expand macro="search_settings"/>
        </when>
    </xml>
    <xml name="search_settings">
        <section name="settings" title="Search settings">
            <param argument="--search" type="select" label="Method">
                <option value="fast" selected="true">Fast: PSI-BLAST on candidates from MMseqs2</option>
                <option value="exact">Exact: PSI-BLAST on the whole database</option>
            </param>
            <param argument="--iterations" type="integer" value="3" min="2" max="20" label="PSI-BLAST rounds"/>
            <param argument="--evalue" type="float" value="0.001" min="1e-100" max="10" label="Largest e-value of a hit that enters the profile"/>
            <param argument="--max-hits" type="integer" value="5000" min="5" label="Hits kept in a round"/>
        </section>
    </xml>

    <!-- Outputs -->

    <xml name="table" tokens="name,what,columns">
        <data name="@NAME@" format="tabular" from_work_dir="@NAME@.tsv" label="${tool.name} on ${on_string}: @WHAT@">
            <yield/>
            <actions>
                <action name="column_names" type="metadata" default="@COLUMNS@"/>
            </actions>
        </data>
    </xml>
    <token name="@PREDICTION_COLUMNS@">id,length,compartment,go_term,score,p_mitochondrial,p_outer_membrane,p_inner_membrane,p_intermembrane_space,p_matrix,flags,model,gene,confidence,candidates,basis,signal,p_presequence,cleavage_site,membrane,helices,known_location,relative,relative_identity,relative_location,threshold</token>
    <xml name="regions" token_what="signals and membrane segments">
        <expand macro="table" name="regions" what="@WHAT@" columns="id,kind,start,end,score">
            <yield/>
        </expand>
    </xml>
    <xml name="region_outputs" tokens="choice">
        <expand macro="regions">
            <filter>@CHOICE@ == 'tsv'</filter>
        </expand>
        <data name="regions_gff3" format="gff3" from_work_dir="regions.gff3" label="${tool.name} on ${on_string}: signals and membrane segments (GFF3)">
            <filter>@CHOICE@ == 'gff3'</filter>
        </data>
    </xml>
    <xml name="prediction_outputs" tokens="choice">
        <expand macro="table" name="predictions" what="predictions" columns="@PREDICTION_COLUMNS@">
            <filter>@CHOICE@ == 'tsv'</filter>
        </expand>
        <data name="predictions_gff3" format="gff3" from_work_dir="predictions.gff3" label="${tool.name} on ${on_string}: GFF3">
            <filter>@CHOICE@ == 'gff3'</filter>
        </data>
        <data name="predictions_json" format="json" from_work_dir="predictions.json" label="${tool.name} on ${on_string}: JSON">
            <filter>@CHOICE@ == 'json'</filter>
        </data>
    </xml>

    <!-- Tests -->

    <xml name="assert_stderr" tokens="text">
        <assert_stderr>
            <has_text text="@TEXT@"/>
        </assert_stderr>
    </xml>
    <xml name="assert_npz" tokens="name">
        <output name="@NAME@" ftype="npz">
            <assert_contents>
                <has_archive_member path="ids.npy"/>
                <has_archive_member path="values.npy"/>
            </assert_contents>
        </output>
    </xml>

    <!-- Help -->

    <token name="@LABELS_HELP@"><![CDATA[
**Known compartments** are a table with a header row and the columns ``id`` and ``compartment``. A compartment is
``outer_membrane``, ``inner_membrane``, ``intermembrane_space``, ``matrix`` (several joined by ``;``) or
``not_mitochondrial``. *submito dataset* makes such a table from a UniProt download.
    ]]></token>
    <token name="@RECIPE_HELP@"><![CDATA[
A **recipe** names the features, the classifier and how it is trained.

- *Default*: small networks on the ESM-2 protein language model, and the training proteins as relatives. It also learns
  signals and membrane segments if the labels have them. It is meant for thousands of labels.
- *SVM*: support-vector machines on the same language model. It is quicker, and meant for a few hundred labels.
- *DeepMito method*: a convolutional network on PSI-BLAST profiles and residue properties.
- *SubMito-PSPCP method*: a support-vector machine on physicochemical properties averaged over PSI-BLAST profiles.
- *From the history*: a dataset of type ``yaml``. It can change a built-in recipe::

    extends: svm
    name: my-recipe
    model: {cost: 3}
    ]]></token>

    <!-- BibTeX, because Galaxy needs a network to show a bare DOI. -->
    <xml name="citations">
        <citations>
            <citation type="bibtex">@article{savojardo2020,
  author = {Savojardo, Castrense and Bruciaferri, Niccolò and Tartari, Giacomo and Martelli, Pier Luigi and Casadio, Rita},
  title = {{DeepMito}: accurate prediction of protein sub-mitochondrial localization using convolutional neural networks},
  journal = {Bioinformatics}, year = {2020}, doi = {10.1093/bioinformatics/btz512}}</citation>
            <yield/>
        </citations>
    </xml>
    <xml name="cite_models">
        <citation type="bibtex">@article{lin2023,
  author = {Lin, Zeming and others},
  title = {Evolutionary-scale prediction of atomic-level protein structure with a language model},
  journal = {Science}, year = {2023}, doi = {10.1126/science.ade2574}}</citation>
        <citation type="bibtex">@article{du2013,
  author = {Du, Pufeng and Yu, Yuan},
  title = {{SubMito-PSPCP}: predicting protein submitochondrial locations by hybridizing positional specific physicochemical properties with pseudoamino acid compositions},
  journal = {BioMed Research International}, year = {2013}}</citation>
    </xml>
    <xml name="cite_blast">
        <citation type="bibtex">@article{altschul1997,
  author = {Altschul, Stephen F. and others},
  title = {Gapped {BLAST} and {PSI-BLAST}: a new generation of protein database search programs},
  journal = {Nucleic Acids Research}, year = {1997}, doi = {10.1093/nar/25.17.3389}}</citation>
    </xml>
    <xml name="cite_mmseqs">
        <citation type="bibtex">@article{steinegger2017,
  author = {Steinegger, Martin and Söding, Johannes},
  title = {{MMseqs2} enables sensitive protein sequence searching for the analysis of massive data sets},
  journal = {Nature Biotechnology}, year = {2017}, doi = {10.1038/nbt.3988}}</citation>
    </xml>
</macros>
