/** The names whose conditions hold, as a `class` attribute. */
export const classes = (conditions: Record<string, boolean>) =>
  Object.keys(conditions)
    .filter((name) => conditions[name])
    .join(" ");
