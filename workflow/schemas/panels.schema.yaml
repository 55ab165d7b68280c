description: Gene panels from users' own tables, by name; see docs/gene-panels.md.
type: object
propertyNames: {type: string, pattern: '^\w([\w .+-]*[\w.+-])?$(?!\n)'}
additionalProperties:
  type: object
  additionalProperties: false
  required: [table, labels]
  properties:
    table: {type: string, minLength: 1}
    labels: {type: string, minLength: 1}
    classes: {type: [array, string], items: {type: string}}
    groups: {type: [string, "null"]}
    keep: {type: array, items: {type: string, minLength: 1}}
    drop: {type: array, items: {type: string, minLength: 1}}
    units: {enum: [counts, shares, linear, log, null]}
    max_genes: {type: integer, minimum: 1, maximum: 500}
    predict: {type: [string, "null"]}
    ct: {type: boolean}
    genes: {type: [string, "null"]}
    validate:
      type: [object, "null"]
      additionalProperties: false
      required: [table]
      properties:
        table: {type: string, minLength: 1}
        labels: {type: string, minLength: 1}
        ct: {type: boolean}
