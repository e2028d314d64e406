<toolbox tool_path="${tool_conf_dir}">
    <tool file="makeblastdb.xml"/>
</toolbox>
