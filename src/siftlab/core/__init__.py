"""Tables, targets, input tags, preprocessing and validation, on which all other packages build."""
