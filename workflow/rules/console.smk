# Progress by stage on the terminal. --verbose and --printshellcmds show Snakemake's own lines.

from roughmaw.runs.console import StageProgress

# A stage is a file of rules, and by default has its name.
STAGE_NAMES = {
    "fetch": "Data sets",
    "distances": "Bacteria paper",
    "bacteria": "Bacteria paper",
    "cancer": "Cancer paper",
}


def stage_of(rule):
    name = Path(str(rule.snakefile)).stem.partition("_")[0]
    return STAGE_NAMES.get(name, name.capitalize())


def show_stages():
    asked = workflow.output_settings
    if IS_MODULE or IS_DRY_RUN or asked.verbose or asked.printshellcmds or asked.quiet:
        return
    progress = StageProgress({rule.name: stage_of(rule) for rule in workflow.rules if rule.output})
    for handler in logger.handlers:
        if handler.name == "DefaultStreamHandler":
            handler.addFilter(progress)


if workflow.is_main_process:
    show_stages()
