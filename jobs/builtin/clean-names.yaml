description: Give files plain lower-case names with hyphens, safe in a shell or a link
steps:
  - rename: "{slug(name) ?? name}.{lower(ext)}"
