from roughmaw.errors import logged_to
from roughmaw.io.tsv import write_tsv
from roughmaw.panels.predict import predict_samples

with logged_to(snakemake.log[0]):
    predictions = predict_samples(snakemake.input.model, **snakemake.params.cohort)
    write_tsv(predictions, snakemake.output[0], "%.4f")
