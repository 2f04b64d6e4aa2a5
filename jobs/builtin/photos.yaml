description: Sort photos and videos into folders by the year and month they were taken
when: type in ["images", "video"]
vars:
  to: . # --set to=~/Pictures moves them off a card
steps:
  - rename:
      # Where the file does not say, the date is the one that a phone, a messenger or a screenshot put in its name.
      pattern: >-
        {to}/{taken ?? date(
        name matches "^(IMG|VID|PXL)[-_]20\d\d[01]\d[0-3]\d[-_]" ? name[4:12] :
        name matches "^20\d\d[01]\d[0-3]\d_\d\d\d\d\d\d" ? name[0:8] :
        name matches "^signal-20\d\d-\d\d-\d\d" ? name[7:17] :
        name matches "^WhatsApp (Image|Video) 20\d\d-\d\d-\d\d" ? name[15:25] :
        name matches "^Screenshot_20\d\d[01]\d[0-3]\d[-_]" ? name[11:19] :
        name matches "^Screenshot[ _]20\d\d-\d\d-\d\d" ? name[11:21] :
        name matches "^Screen Shot 20\d\d-\d\d-\d\d" ? name[12:22] :
        name matches "^Screenshot [Ff]rom 20\d\d-\d\d-\d\d" ? name[16:26] :
        nil):%Y/%m}/
      on_conflict: dedupe
