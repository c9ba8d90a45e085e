$schema: https://json-schema.org/draft/2020-12/schema
type: object
additionalProperties: false
# Each study adds its section, from its declaration.py.
properties:
  studies: {type: array, minItems: 1, uniqueItems: true}
  seed: {type: integer, minimum: 0, maximum: 1000000}
  folds: {type: integer, minimum: 2, maximum: 1000}
  mirror: {type: [string, "null"]}
  strict: {type: boolean}
  results: {type: string, minLength: 1}
  label: {type: string}
$defs:
  names: {type: array, uniqueItems: true, items: {type: string}}
  file_name: {title: file name, type: string, pattern: "^[A-Za-z0-9][A-Za-z0-9_+.-]*$"}
  study:
    type: object
    additionalProperties: false
    properties:
      datasets:
        type: array
        items: {if: {type: string}, else: {$ref: "#/$defs/user_table"}}
      methods:
        type: object
        propertyNames: {$ref: "#/$defs/file_name"}
        additionalProperties: {if: {type: "null"}, else: {$ref: "#/$defs/method"}}
  user_table:
    type: object
    additionalProperties: false
    required: [name, file]
    properties:
      name: {$ref: "#/$defs/file_name"}
      file: {type: string}
      target: {type: [string, array], items: {type: string}}
      positive: {type: [string, integer]}
      nominal: {$ref: "#/$defs/names"}
      numeric: {$ref: "#/$defs/names"}
      ignore: {$ref: "#/$defs/names"}
      decimal: {enum: [".", ","]}
      sheet: {type: string}
      encoding: {type: string}
      group: {anyOf: [{type: string}, {const: false}]}
      time: {type: string}
      weight: {type: string}
  method:
    type: object
    additionalProperties: false
    properties:
      estimator: {type: string, pattern: "^\\w+([.:]\\w+)+$"}
      rankings: {type: string}  # these two replace `estimator`, in the benchmark
      scores: {type: string}
      params: {type: object}
      grid:
        type: object
        additionalProperties:
          type: [array, object]
          minItems: 1
          additionalProperties: false
          required: [start, stop, step]
          properties: {start: {type: number}, stop: {type: number}, step: {type: number, exclusiveMinimum: 0}}
      role: {enum: [compared, extra, control]}
      size_from: {type: string}
      repeats: {type: integer, minimum: 1, maximum: 1000}
      datasets: {$ref: "#/$defs/names"}
      protocols: {$ref: "#/$defs/names"}
