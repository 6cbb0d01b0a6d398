import { stringify } from "yaml";

const NOTICE = 'Written by "surgegate render". Edit surgegate.yaml and render again.';

/** A YAML file of one or more documents, under a comment. */
export function yamlFile(comment: string[], ...documents: unknown[]): string {
  const header = [NOTICE, ...comment].map((line) => `# ${line}\n`).join("");
  // Kubernetes reads YAML 1.1, where a bare "off" is false.
  const options = { aliasDuplicateObjects: false, lineWidth: 0, version: "1.1" } as const;
  return header + documents.map((document) => stringify(document, options)).join("---\n");
}
