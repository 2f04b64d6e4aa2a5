# A filemill job. `filemill run` shows what it would do and asks first;
# `filemill explain THIS_FILE SOME_FILE` shows why.
description: Put the date in front of each name

# Where the files are, relative to this file. Paths on the command line replace it.
# input: ~/Downloads
# recursive: true

# Which files to take. Quote a value that starts with * or {.
# include: ["*.pdf", "*.jpg"]
# when: age > days(7) and size < mb(100)

# Values for the steps. Override one with --set archive=/mnt/backup.
# vars: {archive: ~/Archive}

steps:
  # The extension is kept, and a name that has its date already is left alone.
  - rename: "{date}_{name}"

  # A pattern that ends in / moves the file and keeps its name.
  # - rename: "{archive}/{date:%Y}/"
  #   when: type == "documents"

  # Turn logs, tables, mail or documents into records, and write them out.
  # - extract: {fields: [date, level, message], where: level == "ERROR"}
  # - format: {to: errors.csv, mode: append}

  # Have your local Ollama write a summary of each file.
  # - summarize: {skill: brief, to: summaries.md, mode: append}
