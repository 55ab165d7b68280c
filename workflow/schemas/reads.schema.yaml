$schema: https://json-schema.org/draft/2020-12/schema
description: The `reads` block of config.yaml; see docs/classifying-reads.md.
type: object
additionalProperties: false
properties:
  samples:
    type: object
    propertyNames: {type: string, pattern: '^\w([\w .+-]*[\w.+-])?$(?!\n)'}
    additionalProperties:
      type: [string, array, object]
      minLength: 1
      # As a list: lanes and mates, in files or folders.
      items: {type: string, minLength: 1}
      minItems: 1
      uniqueItems: true
      # As a mapping: features and their counts. DADA2's table holds its own sequences.
      additionalProperties: false
      required: [counts]
      properties:
        asvs: {type: string, minLength: 1}
        counts: {type: string, minLength: 1}
  reference: {type: string, minLength: 1}
  taxonomy: {type: [string, "null"]}
  species: {type: [string, "null"], minLength: 1}
  confidence: {type: number, minimum: 0, maximum: 1}
  exclude: {type: array, items: {type: string, minLength: 1}}
