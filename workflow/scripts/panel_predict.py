from roughmaw.errors import logged_to
from roughmaw.panels.predict import write_predictions

with logged_to(snakemake.log[0]):
    write_predictions(snakemake.input.model, snakemake.input.table, snakemake.output[0])
