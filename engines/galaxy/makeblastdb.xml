<!-- For the tests only: Galaxy's upload API cannot put a BLAST database into a history. -->
<tool id="makeblastdb" name="makeblastdb" version="1" profile="25.0">
    <command detect_errors="exit_code"><![CDATA[
        mkdir -p '$database.extra_files_path' &&
        makeblastdb -in '$fasta' -dbtype prot -blastdb_version 4 -out '$database.extra_files_path/blastdb' > '$database'
    ]]></command>
    <inputs>
        <param name="fasta" type="data" format="fasta"/>
    </inputs>
    <outputs>
        <data name="database" format="blastdbp"/>
    </outputs>
</tool>
