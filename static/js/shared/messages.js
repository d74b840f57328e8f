// Every text that JavaScript shows a reader passes through `tr`, whole, as in gibbon/lab/messages.py.
// For a language other than English, the build defines `gibbonMessages` ahead of each script.

export const tr = (message, blanks) =>
  (globalThis.gibbonMessages?.[message] ?? message).replace(/\{(\w+)\}/g, (_, name) => blanks[name]);
