export function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** JSON in single quotes, where its many double quotes need no escape. */
export function jsonAttribute(value: unknown): string {
  return `'${escapeHtml(JSON.stringify(value)).replaceAll("&#34;", '"')}'`;
}

/** A path as a link. A browser would read one that starts with two slashes as another host. */
export function linkTo(path: string): string {
  return escapeHtml(/^\/[/\\]/.test(path) ? `/.${path}` : path);
}
