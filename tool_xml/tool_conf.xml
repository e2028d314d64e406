<toolbox tool_path="${tool_conf_dir}">
    <section id="submito" name="Mitochondrial localization">
        <tool file="mito_predict.xml"/>
        <tool file="mito_report.xml"/>
        <tool file="mito_annotate.xml"/>
        <tool file="mito_variant.xml"/>
        <tool file="mito_dataset.xml"/>
        <tool file="mito_pssm.xml"/>
        <tool file="mito_features.xml"/>
        <tool file="mito_cluster_cv.xml"/>
        <tool file="mito_train.xml"/>
        <tool file="mito_eval.xml"/>
        <tool file="mito_split.xml"/>
        <tool file="mito_merge.xml"/>
    </section>
</toolbox>
