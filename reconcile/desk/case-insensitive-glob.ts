/**
 * A GLOB pattern that matches this text in any letter case. SQLite's own LIKE and lower() know only
 * the letters of ASCII. The text is normalised as ids are when they are read.
 */
export function caseInsensitiveGlob(text: string): string {
  return text.normalize("NFKC").replace(/[\p{L}*?[]/gu, (character) => {
    const forms = [character, character.toLowerCase(), character.toUpperCase()];
    return `[${forms.filter((form) => form.length === character.length).join("")}]`;
  });
}
