// --help and early checks, from nextflow_schema.json. The nf-schema plugin would need the internet.

def groups() {
    return new groovy.json.JsonSlurper().parseText(file("${projectDir}/nextflow_schema.json").text)['$defs']
}

// The strict parser hands over command-line values as strings, and 'false' is true in Groovy.
def isOn(value) {
    return "${value}".toBoolean()
}

def helpText(settings) {
    def sections = groups().values().collect { group ->
        def lines = group['properties'].collect { name, rule ->
            def choices = rule['enum'] ? " [${rule['enum'].join(', ')}]" : ''
            def value = settings[name] != null && rule.type != 'boolean' ? " (default: ${settings[name]})" : ''
            "  --${name.padRight(22)}${rule.description}${choices}${value}"
        }
        "${group.title}\n${lines.join('\n')}"
    }
    def usage = 'Usage: nextflow run main.nf --input proteins.fasta --outdir results [-profile NAME,...] [-resume]'
    def profiles = 'Profiles: test, conda, docker, apptainer, slurm, kubernetes, awsbatch'
    return ([workflow.manifest.description, usage] + sections + [profiles]).join('\n\n')
}

// What a value should have been, or null if it is fine.
def expectation(rule, text) {
    if (rule['enum']) {
        return text in rule['enum'] ? null : "one of ${rule['enum'].join(', ')}"
    }
    if (rule.type == 'boolean') {
        return text in ['true', 'false'] ? null : 'true or false'
    }
    if (rule.type == 'string') {
        // An option without a value arrives as 'true'.
        return text in ['true', ''] || !(text ==~ (rule.pattern ?: '(?s).*')) ? rule.errorMessage ?: 'given a value' : null
    }
    def isNumber = text ==~ (rule.type == 'integer' ? /\d+/ : /(\d+\.?\d*|\.\d+)([eE]-?\d+)?/)
    def fits = isNumber && text.toBigDecimal() >= rule.minimum && text.toBigDecimal() <= rule.maximum
    return fits ? null : "${rule.type == 'integer' ? 'a whole number' : 'a number'} from ${rule.minimum} to ${rule.maximum}"
}

def checkParameters(settings) {
    def rules = groups().values().collectEntries { group -> group['properties'] }
    def problems = settings.collect { name, value ->
        if (!rules.containsKey(name)) {
            return "--${name} is not a parameter"
        }
        def expected = value == null ? null : expectation(rules[name], value.toString())
        return expected ? "--${name} must be ${expected}, not '${value}'" : null
    }
    if (isOn(settings.assume_mitochondrial) && settings.mito_threshold != null) {
        problems += '--assume_mitochondrial and --mito_threshold exclude each other'
    }
    if (settings.folds && settings.keep_folds) {
        problems += '--folds and --keep_folds exclude each other'
    }
    if ([settings.variants, isOn(settings.scan), isOn(settings.starts)].findAll().size() != (settings.workflow == 'variant' ? 1 : 0)) {
        problems += '--workflow variant takes one of --variants, --scan and --starts, and no other workflow takes any'
    }
    if (problems.any()) {
        error("${problems.findAll().join('\n')}\nSee --help.")
    }
    if (workflow.resume && System.getenv('NXF_SYNTAX_PARSER') == 'v2' && !nextflow.version.matches('>=26.04')) {
        log.warn('Before Nextflow 26.04, -resume under the strict parser does not notice changed options.')
    }
}
