"""Tables, figures and pages, and their rendering in each output format."""
