fuzzy:
  datasets:
    - wine
    - {name: iris, file: iris.csv, target: species}
