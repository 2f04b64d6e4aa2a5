description: Sort photos and videos into folders by the year and month they were taken
when: type in ["images", "video"]
vars:
  to: . # --set to=~/Pictures moves them off a card
steps:
  - rename:
      # Where the file does not say, the date is the one that a phone, a messenger or a screenshot put in its name.
      pattern: "{to}/{taken ?? name_date:%Y/%m}/"
      on_conflict: dedupe
