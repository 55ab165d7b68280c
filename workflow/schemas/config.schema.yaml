$schema: https://json-schema.org/draft/2020-12/schema
description: The settings that config.yaml explains.
type: object
additionalProperties: false
$defs:
  name: {type: string, pattern: '^\w([\w .+-]*[\w.+-])?$(?!\n)'}
  positive: {type: number, exclusiveMinimum: 0}
  count: {type: integer, minimum: 1}
  chance: {type: number, minimum: 0, maximum: 1}
  folds: {type: integer, minimum: 2, maximum: 100}
properties:
  papers: {type: array, uniqueItems: true, items: {enum: [bacteria, cancer]}}
  mirror: {type: [string, "null"]}
  require_all_data: {type: boolean}
  seed: {type: integer, minimum: 0, maximum: 1000000}
  studies: {$ref: studies.schema.yaml}
  reads: {$ref: reads.schema.yaml}
  panels: {$ref: panels.schema.yaml}
  bacteria:
    type: object
    additionalProperties: false
    properties:
      datasets: {type: array, uniqueItems: true, items: {enum: [rdp3000, gold]}}
      own:
        type: object
        propertyNames: {$ref: "#/$defs/name"}
        additionalProperties:
          type: object
          additionalProperties: false
          required: [sequences]
          properties:
            sequences: {type: string}
            taxonomy: {type: [string, "null"]}
      ambiguous: {enum: [letter, break]}
      shards: {type: integer, minimum: 1, maximum: 1000}
      q: {type: integer, minimum: 1, maximum: 6}
      sigma: {$ref: "#/$defs/positive"}
      k: {type: integer, minimum: 1, maximum: 100}
      folds: {$ref: "#/$defs/folds"}
      sigmas: {type: array, minItems: 1, uniqueItems: true, items: {$ref: "#/$defs/positive"}}
      ks: {type: array, minItems: 1, uniqueItems: true, items: {type: integer, minimum: 1, maximum: 100}}
      tolerances: {type: array, minItems: 1, uniqueItems: true, items: {type: number, minimum: 0}}
  cancer:
    type: object
    additionalProperties: false
    properties:
      datasets:
        type: array
        uniqueItems: true
        items: {enum: [breast, dlbcl, srbct, leukaemia, eeg, gisette, khan, eeg_spectrum]}
      own:
        type: object
        propertyNames: {$ref: "#/$defs/name"}
        additionalProperties:
          type: object
          additionalProperties: false
          required: [table, labels]
          properties:
            table: {type: string}
            labels: {type: string}
            classes: {type: array, minItems: 2, items: {type: string}}
            groups: {type: [string, "null"]}
            keep: {type: array, items: {type: string, minLength: 1}}
            drop: {type: array, items: {type: string, minLength: 1}}
      folds: {$ref: "#/$defs/folds"}
      repeats: {$ref: "#/$defs/count"}
      max_scored_rows: {type: integer, minimum: 20}
      gsfr:
        type: object
        additionalProperties: false
        properties:
          population: {type: integer, minimum: 2}
          generations: {type: integer, minimum: 0}
          crossover: {$ref: "#/$defs/chance"}
          mutation: {$ref: "#/$defs/chance"}
  benchmark:
    type: object
    additionalProperties: false
    properties:
      reads: {type: [string, "null"]}
      study: {type: [string, "null"]}
      panels: {type: [string, "null"]}
