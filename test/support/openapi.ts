import { expect } from "vitest";

/** Every optional field of a request's schema, at any depth, as `[path, its schema]`. */
function optionalFields(schema, components, path) {
  const { $ref, properties = {}, required = [], items, anyOf = [] } = schema;
  if ($ref) return optionalFields(components.schemas[$ref.split("/").at(-1)], components, path);
  const fields = Object.entries(properties).map(([name, field]) => [
    name,
    `${path}.${name}`,
    field,
  ]);
  return [
    ...fields.filter(([name]) => !required.includes(name)).map(([, at, field]) => [at, field]),
    ...fields.flatMap(([, at, field]) => optionalFields(field, components, at)),
    ...[...anyOf, ...(items ? [items] : [])].flatMap((it) => optionalFields(it, components, path)),
  ];
}

const allowsNull = ({ type, anyOf = [], enum: values = [null] }) =>
  ([type].flat().includes("null") && values.includes(null)) || anyOf.some(allowsNull);

/** What a generator of clients needs of an OpenAPI file. */
export function expectFitForGenerators({ paths, components }) {
  const operations = Object.values(paths).flatMap(Object.values);
  const ids = operations.map(({ operationId, summary }) => operationId ?? `none: ${summary}`);
  expect(ids.filter((id) => !/^[a-z][A-Za-z]+$/.test(id))).toEqual([]);
  expect(ids).toEqual([...new Set(ids)]);

  const schemasOf = (body) => Object.values(body?.content ?? {}).map(({ schema }) => schema);
  const unnamed = operations.filter(({ requestBody, responses }) =>
    [requestBody, ...Object.values(responses)].flatMap(schemasOf).some(({ $ref }) => !$ref),
  );
  expect(unnamed.map(({ operationId }) => operationId)).toEqual([]);

  const optional = operations.flatMap(({ requestBody, operationId }) =>
    schemasOf(requestBody).flatMap((schema) => optionalFields(schema, components, operationId)),
  );
  expect(optional).not.toEqual([]);
  expect(optional.filter(([, field]) => !allowsNull(field))).toEqual([]);
}
