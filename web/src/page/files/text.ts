// A file's text as it is edited, and as it is stored.

export interface Layout {
  mark: string;
  ending: string;
}

export const plainText = (exact: string) => exact.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");

export function layoutOf(exact: string): Layout {
  return { mark: exact.startsWith("\ufeff") ? "\ufeff" : "", ending: /\r\n?|\n/.exec(exact)?.[0] ?? "\n" };
}

export const laidOut = (text: string, layout?: Layout) =>
  layout ? layout.mark + text.replaceAll("\n", layout.ending) : text;

/** Tells texts apart, and is no defence against a forger. `crypto.subtle` is missing on a site without HTTPS. */
export function digest(text: string): string {
  let [first, second] = [0x811c9dc5, 0x9e3779b9];
  for (let index = 0; index < text.length; index++) {
    first = Math.imul(first ^ text.charCodeAt(index), 0x01000193);
    second = Math.imul((second >>> 15) ^ second ^ text.charCodeAt(index), 0x85ebca6b);
  }
  return [text.length, first >>> 0, second >>> 0].map((each) => each.toString(36)).join("-");
}

export function download(path: string, text: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = path.slice(path.lastIndexOf("/") + 1);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
