# Every setting, at its default. Change one and run again: only what depends on it is redone.

papers: [bacteria, cancer]  # the papers to reproduce; [] runs only your own data
mirror: null                # a folder that holds the downloads and is then their only source
require_all_data: false     # true makes a built-in data set that cannot be reached an error
seed: 1                     # of the papers' folds and searches; 1 gives Weka's

# Take 16S studies from FASTQ to a report; see docs/studies.md.
studies: {}  # name: {reads: FOLDER or SHEET, metadata: FILE, compare: COLUMN}

# Name your own 16S reads; see docs/classifying-reads.md.
reads:
  samples: {}       # name: FILE, FOLDER, [FILE, ...] or {asvs: FILE, counts: TABLE}
  reference: rdp19  # rdp19, gold, or a FASTA file of your own
  taxonomy: null    # the reference's table of lineages, if its headers hold none
  species: null     # refseq, or a FASTA file of named strains; by default the reference's own
  confidence: 0.5   # a lineage is cut where its confidence falls below this
  exclude: []       # taxa to leave out of the counts, such as [Chloroplast, Mitochondria]

# Find gene panels in your own tables; see docs/gene-panels.md.
panels: {}  # name: {table: FILE, labels: COLUMN or FILE}

bacteria:
  datasets: [rdp3000, gold]  # built-in sets of 16S genes
  own: {}                    # your labelled sets: name: {sequences: FILE, taxonomy: TABLE}
  ambiguous: letter          # IUPAC codes are a fifth `letter`, as in the paper, or `break` words
  shards: 4                  # jobs that share one sMAW matrix
  q: 5                       # length of the words that the Euclidean distance counts
  sigma: 8                   # spread of the PNN
  k: 5                       # neighbours of k-NN
  folds: 10                  # of the cross-validation
  sigmas: [1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 16]  # tried by leave-one-out
  ks: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]           # tried by leave-one-out
  tolerances: [0.25, 0.5, 1, 1.5, 2, 4]         # points of accuracy that a reduced reference may lose

cancer:
  datasets: [breast, dlbcl, srbct, leukaemia, eeg, gisette, khan, eeg_spectrum]  # built-in tables
  own: {}               # your tables: name: {table: FILE, labels: COLUMN or FILE}
  folds: 10             # of the cross-validation
  repeats: 3            # of the nested protocol
  max_scored_rows: 500  # with more training rows, the paper's selectors see a seeded sample
  gsfr:
    population: 20   # chromosomes
    generations: 20  # at most; the search stops when all chromosomes score the same
    crossover: 0.8   # chance for each pair
    mutation: 0.05   # chance for each bit

# Folders of outside data for the target `benchmark`; see docs/benchmarks.md.
benchmark:
  reads: null  # Edgar's splits and older RDP training sets; see docs/read-accuracy.md
  study: null  # V4 pairs of 2 × 250 without primers, such as mothur's MiSeq SOP; else simulated
  panels: null  # cohorts of one disease, and tables of microbes; see docs/gene-panels.md
