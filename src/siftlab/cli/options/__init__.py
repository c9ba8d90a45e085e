"""Each command's options. They stand apart from the commands, so that --help loads no numerical library."""
