<macros>
    <token name="@TOOL_VERSION@">0.2.0</token>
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
        #else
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
    <token name="@TABLE@">tabular,tsv,csv</token>

    <xml name="fasta" token_label="Protein sequences" token_help="">
        <param name="fasta" type="data" format="@FASTA@" label="@LABEL@" help="@HELP@"/>
    </xml>
    <xml name="labels">
        <param argument="--labels" type="data" format="@TABLE@" multiple="true" label="Known compartments" help="One or more tables with the columns id and compartment">
            <!-- The form offers the newest table, and predictions scored against themselves would look perfect. -->
            <validator type="expression" message="These are predictions. Choose the table of known compartments">'p_matrix' not in (value.metadata.column_names or [])</validator>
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
        <option value="deepmito">DeepMito method (needs profiles)</option>
        <option value="pspcp">SubMito-PSPCP method (needs profiles)</option>
        <option value="history">From the history</option>
    </xml>
    <xml name="recipe_file">
        <param name="file" type="data" format="yaml" label="Recipe file"/>
    </xml>
    <xml name="pssm" token_optional="false">
        <param argument="--pssm" type="data" format="npz" optional="@OPTIONAL@" label="Profiles" help="From submito profiles, for the same proteins"/>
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
            <param name="database" type="data" format="@FASTA@,blastdbp" label="Protein database" help="A large collection such as Swiss-Prot, as FASTA or a BLAST database. Every job indexes it anew"/>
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
            <param argument="--evalue" type="float" value="0.001" min="1e-100" max="10" label="E-value threshold"/>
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
    <token name="@PREDICTION_COLUMNS@">id,length,compartment,go_term,score,p_mitochondrial,p_outer_membrane,p_inner_membrane,p_intermembrane_space,p_matrix,flags,model</token>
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

- *Default*: the ESM-2 protein language model under support-vector machines. It needs only the sequences.
- *DeepMito method*: a convolutional network on PSI-BLAST profiles and residue properties.
- *SubMito-PSPCP method*: a support-vector machine on physicochemical properties averaged over PSI-BLAST profiles.
- *From the history*: a dataset of type ``yaml``. It can change a built-in recipe::

    extends: default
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
