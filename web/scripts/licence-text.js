// Lays out several licences as one file.

/** @param {Record<string, string>} texts By the name of what each covers. */
export function licenceText(texts) {
  return Object.entries(texts)
    .map(([name, text]) => `${name}\n${"=".repeat(name.length)}\n\n${text.trim()}\n`)
    .join("\n\n");
}
