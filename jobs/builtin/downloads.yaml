description: Trash duplicate downloads, then sort the rest into folders by type
input: ~/Downloads
exclude: [desktop.ini, Thumbs.db] # the folder's own
steps:
  - dedupe: true
  - rename:
      pattern: "{type}/"
      on_conflict: dedupe
