from roughmaw.errors import logged_to
from roughmaw.panels.predict import write_predictions

with logged_to(snakemake.log[0]):
    model, table = snakemake.input.model, snakemake.input.table
    write_predictions(model, table, snakemake.output[0], ct=snakemake.params.ct)
