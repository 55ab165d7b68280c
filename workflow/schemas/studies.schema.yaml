description: 16S studies, by name; see docs/studies.md.
type: object
propertyNames: {type: string, pattern: '^\w([\w .+-]*[\w.+-])?$(?!\n)'}
additionalProperties:
  type: object
  additionalProperties: false
  if: {not: {required: [counts]}}  # DADA2's table holds its own sequences
  then: {required: [reads]}
  properties:
    reads:
      type: [string, array]
      minLength: 1
      items: {type: string, minLength: 1}
      minItems: 1
    counts: {type: string, minLength: 1}
    metadata: {type: [string, "null"]}
    compare: {type: [string, "null"]}
    groups: {type: [string, "null"]}
    reference: {type: string, minLength: 1}
    taxonomy: {type: [string, "null"]}
    species: {type: [string, "null"]}
    exclude: {type: array, items: {type: string, minLength: 1}}
    primers: {type: [string, array, "null"], items: {type: string}}
    length: {type: [integer, string, array, "null"], items: {type: integer}}
    denoiser: {type: [string, "null"]}
    blanks: {type: [string, array, "null"], items: {type: string}}
    depth: {type: [integer, string, "null"]}
    baseline: {type: [string, "null"]}
