import { stringify } from "yaml";

const NOTICE = 'Written by "surgegate render". Edit surgegate.yaml and render again.';

export function yamlFile(comment: string, content: object): string {
  const header = `# ${NOTICE}\n# ${comment}\n`;
  // An empty list has no items to paste, and "[]" would break the list that it is pasted into.
  if (Array.isArray(content) && content.length === 0) return `${header}# This config needs none.\n`;
  // Kubernetes reads YAML 1.1, where a bare "off" is false.
  return (
    header + stringify(content, { aliasDuplicateObjects: false, lineWidth: 0, version: "1.1" })
  );
}
