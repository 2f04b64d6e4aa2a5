description: Trash duplicate downloads, then sort the rest into folders by type
input: ~/Downloads
steps:
  - dedupe: true
  - rename:
      pattern: "{type}/"
      on_conflict: dedupe
