description: Sort photos and videos into folders by the year and month they were taken
when: type in ["images", "video"]
vars:
  to: . # --set to=~/Pictures moves them off a card
steps:
  - rename:
      pattern: "{to}/{taken:%Y}/{taken:%m}/"
      sidecars: [xmp, aae, thm, srt, pp3, dop]
      on_conflict: dedupe
